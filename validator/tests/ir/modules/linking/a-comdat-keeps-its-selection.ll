; A comdat keeps its selection.
; EXPECT @f: unknown linker-interface

$f = comdat any

define linkonce_odr void @f() comdat {
  ret void
}

; TARGET

$f = comdat nodeduplicate

define linkonce_odr void @f() comdat {
  ret void
}
