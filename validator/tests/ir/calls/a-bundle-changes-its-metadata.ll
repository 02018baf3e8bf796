; A string is an operand too.
; EXPECT @f: unknown calling-convention

define void @f() {
  call void @g() [ "foo"(metadata !"a") ]
  ret void
}

declare void @g()

; TARGET

define void @f() {
  call void @g() [ "foo"(metadata !"b") ]
  ret void
}

declare void @g()
