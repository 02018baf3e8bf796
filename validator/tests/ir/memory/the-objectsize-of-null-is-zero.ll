; It is not unknown, unless the call asks for that.
; EXPECT @f: incorrect

define i64 @f() {
  %r = call i64 @llvm.objectsize.i64.p0(ptr null, i1 false, i1 false, i1 false)
  ret i64 %r
}

; TARGET

define i64 @f() {
  ret i64 -1
}
