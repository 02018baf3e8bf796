; Incorrect: "the function is forced to have at least that much alignment"; the low bits of its address are returned.
; EXPECT @m: unknown linker-interface
; EXPECT @f: correct

target datalayout = "e-Fn8"
define internal void @m() align 16 {
  call void @ext()
  ret void
}
define i64 @f() {
  %i = ptrtoint ptr @m to i64
  %r = and i64 %i, 15
  ret i64 %r
}
declare void @ext()

; TARGET

target datalayout = "e-Fn8"
define internal void @m()  {
  call void @ext()
  ret void
}
define i64 @f() {
  %i = ptrtoint ptr @m to i64
  %r = and i64 %i, 15
  ret i64 %r
}
declare void @ext()
