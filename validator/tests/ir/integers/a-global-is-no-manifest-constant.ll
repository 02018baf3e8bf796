; The LangRef says so of `llvm.is.constant`.
; EXPECT @f: incorrect

@g = global i32 0
define i1 @f() {
  %r = call i1 @llvm.is.constant.p0(ptr @g)
  ret i1 %r
}

; TARGET

@g = global i32 0
define i1 @f() {
  ret i1 true
}
