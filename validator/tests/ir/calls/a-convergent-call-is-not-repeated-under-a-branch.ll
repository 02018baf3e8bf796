; Fewer threads may make the second call.
; EXPECT @f: unknown convergence

declare i32 @ballot() convergent nounwind willreturn memory(none)
define i32 @f(i1 noundef %c) convergent {
  %a = call i32 @ballot()
  br i1 %c, label %t, label %r
t:
  %b = call i32 @ballot()
  ret i32 %b
r:
  ret i32 %a
}

; TARGET

declare i32 @ballot() convergent nounwind willreturn memory(none)
define i32 @f(i1 noundef %c) convergent {
  %a = call i32 @ballot()
  br i1 %c, label %t, label %r
t:
  ret i32 %a
r:
  ret i32 %a
}
