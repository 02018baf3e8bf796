; Incorrect: a noduplicate call "may not be duplicated within its parent function".
; EXPECT @f: unknown duplicated-call

define i32 @f(i1 noundef %c, ptr %f) {
  call void %f() noduplicate
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; TARGET

define i32 @f(i1 noundef %c, ptr %f) {
  br i1 %c, label %a, label %b
a:
  call void %f() noduplicate
  ret i32 1
b:
  call void %f() noduplicate
  ret i32 2
}
