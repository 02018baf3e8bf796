declare void @g()

define i32 @src(ptr %out) {
  %a = alloca i32
  store i32 1, ptr %a
  %n = ptrtoint ptr %a to i64
  %v = insertelement <1 x i64> poison, i64 %n, i32 0
  call void @llvm.masked.store.v1i64.p0(<1 x i64> %v, ptr %out, <1 x i1> splat (i1 true))
  call void @g()
  %r = load i32, ptr %a
  ret i32 %r
}

; EXPECT: unknown leaked-address
define i32 @forwarded(ptr %out) {
  %a = alloca i32
  store i32 1, ptr %a
  %n = ptrtoint ptr %a to i64
  %v = insertelement <1 x i64> poison, i64 %n, i32 0
  call void @llvm.masked.store.v1i64.p0(<1 x i64> %v, ptr %out, <1 x i1> splat (i1 true))
  call void @g()
  ret i32 1
}
