; So the copy is not one of undef.
; EXPECT @f: incorrect

define void @f(ptr %out, i1 %c) {
  %a = alloca i32
  %b = alloca i32
  %s = select i1 %c, ptr %a, ptr %b
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 7, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %a, i64 4, i1 false)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

; TARGET

define void @f(ptr %out, i1 %c) {
  %a = alloca i32
  %b = alloca i32
  %s = select i1 %c, ptr %a, ptr %b
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 7, ptr %s
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
