; LangRef: "if the signature of the call does not match the signature of the called function ... likely results in undefined behavior".

declare void @va(i32, ...)
define void @src(double %x) {
  call void (i32, ...) @va(i32 1, double %x)
  ret void
}
; EXPECT: unknown calling-convention
define void @tgt(double %x) {
  call void @va(i32 1, double %x)
  ret void
}
