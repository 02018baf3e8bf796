; Two slots at the ends of a copy may become one.

declare void @use(ptr captures(none))

; EXPECT: correct
define void @src1() {
  %a = alloca i32
  %b = alloca i32
  call void @use(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 4, i1 false)
  call void @use(ptr %b)
  ret void
}

; EXPECT: correct
define void @tgt1() {
  %a = alloca i32
  call void @use(ptr %a)
  call void @use(ptr %a)
  ret void
}

; EXPECT: correct
define void @src2() {
  %1 = alloca i32
  %2 = alloca i32
  call void @use(ptr %1)
  call void @llvm.memcpy.p0.p0.i64(ptr %2, ptr %1, i64 4, i1 false)
  call void @use(ptr %2)
  ret void
}

; EXPECT: correct
define void @tgt2() {
  %1 = alloca i32
  call void @use(ptr %1)
  call void @use(ptr %1)
  ret void
}

; EXPECT: correct
define void @src3() {
  %1 = alloca i32
  %2 = alloca i32
  call void @use(ptr %2)
  call void @llvm.memcpy.p0.p0.i64(ptr %1, ptr %2, i64 4, i1 false)
  call void @use(ptr %1)
  ret void
}

; EXPECT: correct
define void @tgt3() {
  %1 = alloca i32
  call void @use(ptr %1)
  call void @use(ptr %1)
  ret void
}
