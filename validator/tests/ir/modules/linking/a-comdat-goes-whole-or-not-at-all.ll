; A comdat goes whole or not at all.
; EXPECT @g: unknown linker-interface
; EXPECT @f: correct

$f = comdat any
@g = linkonce_odr global i8 0, comdat($f)

define weak_odr void @f() comdat {
  ret void
}

; TARGET

$f = comdat any

define weak_odr void @f() comdat {
  ret void
}
