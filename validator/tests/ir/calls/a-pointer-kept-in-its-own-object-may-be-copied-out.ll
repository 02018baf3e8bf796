; Incorrect: the slot's own pointer, left in it by the callee, is copied to a global, so @ext may write the slot.

declare void @ext()
@gp = global ptr null
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @ctor(ptr) nounwind willreturn memory(argmem: write)
define i32 @src() {
  %s = alloca { ptr, i32 }
  %f = getelementptr i8, ptr %s, i64 8
  call void @ctor(ptr %s)
  store i32 1, ptr %f
  call void @llvm.memcpy.p0.p0.i64(ptr @gp, ptr %s, i64 8, i1 false)
  call void @ext()
  %v = load i32, ptr %f
  ret i32 %v
}
; EXPECT: unknown copied-self-pointer
define i32 @tgt() {
  %s = alloca { ptr, i32 }
  %f = getelementptr i8, ptr %s, i64 8
  call void @ctor(ptr %s)
  store i32 1, ptr %f
  call void @llvm.memcpy.p0.p0.i64(ptr @gp, ptr %s, i64 8, i1 false)
  call void @ext()
  %v = load i32, ptr %f
  ret i32 1
}
