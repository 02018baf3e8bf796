; If it races it gives undef, which is not used then.
; EXPECT @f: unknown thread-ordering

@g = external global i8

define i8 @f(i8 %x, i1 %c) {
entry:
  store atomic i8 %x, ptr @g unordered, align 1
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr @g
  ret i8 %v
else:
  ret i8 0
}

; TARGET

@g = external global i8

define i8 @f(i8 %x, i1 %c) {
entry:
  store atomic i8 %x, ptr @g unordered, align 1
  %v = load i8, ptr @g
  br i1 %c, label %then, label %else
then:
  ret i8 %v
else:
  ret i8 0
}
