; The LangRef says so of `llvm.is.constant`.
; EXPECT @f: incorrect

@x = global [8 x i8] zeroinitializer

define i1 @f() {
  %r = call i1 @llvm.is.constant.p0(ptr getelementptr (i8, ptr @x, i64 4))
  ret i1 %r
}

declare i1 @llvm.is.constant.p0(ptr)

; TARGET

@x = global [8 x i8] zeroinitializer

define i1 @f() {
  ret i1 true
}
