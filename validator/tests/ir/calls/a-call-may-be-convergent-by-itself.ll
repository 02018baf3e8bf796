; Incorrect: convergent on a call: "treat the call as though we're calling a convergent function"; it is made control dependent.

declare i32 @ballot(i32) nounwind willreturn memory(none)
define i32 @src(i1 noundef %c, i32 noundef %x) convergent {
  %r = call i32 @ballot(i32 %x) convergent
  br i1 %c, label %a, label %b
a:
  ret i32 %r
b:
  ret i32 0
}
; EXPECT: unknown convergence
define i32 @tgt(i1 noundef %c, i32 noundef %x) convergent {
  br i1 %c, label %a, label %b
a:
  %r = call i32 @ballot(i32 %x) convergent
  ret i32 %r
b:
  ret i32 0
}
