; A strong definition keeps its comdat.
; EXPECT @f: incorrect

$f = comdat any

define void @f() comdat {
  ret void
}

; TARGET

$f = comdat any

define void @f() {
  ret void
}
