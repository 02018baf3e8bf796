; A convergent call may not be made to depend on more conditions: fewer threads take part in it.

declare i32 @ballot(i32) convergent memory(none) nounwind willreturn

define i32 @src(i32 %x, i1 %c) convergent {
  %b = call i32 @ballot(i32 %x)
  br i1 %c, label %t, label %e
t:
  ret i32 %b
e:
  ret i32 0
}

; EXPECT: incorrect
define i32 @tgt(i32 %x, i1 %c) convergent {
  br i1 %c, label %t, label %e
t:
  %b = call i32 @ballot(i32 %x)
  ret i32 %b
e:
  ret i32 0
}
