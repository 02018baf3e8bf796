; Incorrect: "when an odr function is called, one of the definitions is non-deterministically chosen to run"; another one may still load through the argument.
; EXPECT @o: correct
; EXPECT @f: unknown odr-callee

declare void @ext()
@g = global i32 0
define linkonce_odr void @o(ptr %p) noinline {
  call void @ext()
  ret void
}
define void @f() {
  call void @o(ptr @g)
  ret void
}

; TARGET

declare void @ext()
@g = global i32 0
define linkonce_odr void @o(ptr %p) noinline {
  call void @ext()
  ret void
}
define void @f() {
  call void @o(ptr poison)
  ret void
}
