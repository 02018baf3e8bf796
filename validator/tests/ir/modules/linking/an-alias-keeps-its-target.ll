; An alias keeps its target.
; EXPECT @a: incorrect
; EXPECT @f: correct
; EXPECT @g: correct

@a = alias i8 (), ptr @f

define i8 @f() {
  ret i8 1
}

define i8 @g() {
  ret i8 2
}

; TARGET

@a = alias i8 (), ptr @g

define i8 @f() {
  ret i8 1
}

define i8 @g() {
  ret i8 2
}
