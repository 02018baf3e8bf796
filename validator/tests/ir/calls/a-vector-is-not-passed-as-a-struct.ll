; LangRef: "if the signature of the call does not match the signature of the called function ... likely results in undefined behavior".

define void @src(ptr %k) {
  call void %k(<4 x float> zeroinitializer)
  ret void
}
; EXPECT: unknown calling-convention
define void @tgt(ptr %k) {
  call void %k({float, float, float, float} zeroinitializer)
  ret void
}
