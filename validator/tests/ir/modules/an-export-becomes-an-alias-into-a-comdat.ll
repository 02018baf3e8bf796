; The linker may discard it.
; EXPECT @g: correct
; EXPECT @f: unknown

$g = comdat any
define linkonce_odr i32 @g(i32 %x) unnamed_addr comdat {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @f(i32 %x) unnamed_addr {
  %r = add i32 %x, 1
  ret i32 %r
}

; TARGET

$g = comdat any
define linkonce_odr i32 @g(i32 %x) unnamed_addr comdat {
  %r = add i32 %x, 1
  ret i32 %r
}
@f = unnamed_addr alias i32 (i32), ptr @g
