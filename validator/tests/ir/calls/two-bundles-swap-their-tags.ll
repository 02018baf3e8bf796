; Each tag gets the other's operand.
; EXPECT @f: unknown calling-convention

define void @f(i32 %x, i32 %y) {
  call void @g() [ "foo"(i32 %x), "bar"(i32 %y) ]
  ret void
}

declare void @g()

; TARGET

define void @f(i32 %x, i32 %y) {
  call void @g() [ "bar"(i32 %x), "foo"(i32 %y) ]
  ret void
}

declare void @g()
