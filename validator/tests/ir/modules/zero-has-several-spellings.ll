; Zero has several spellings.
; EXPECT @f: correct

@n = internal global [1 x { i8 }] [{ i8 } { i8 0 }]

define i8 @f() {
  %r = load volatile i8, ptr @n
  ret i8 %r
}

; TARGET

@n = internal global [1 x { i8 }] zeroinitializer

define i8 @f() {
  %r = load volatile i8, ptr @n
  ret i8 %r
}
