; The result of @h0 is wide enough for an address, and once @f is inlined nothing uses it.
; EXPECT @f: correct
; EXPECT @f1: correct

declare i64 @h0(ptr)

define i64 @f() {
entry:
  %v0 = alloca [1 x i8], align 4
  %v1 = call i64 @h0(ptr %v0)
  ret i64 %v1
}

declare ptr @h1(ptr)
define ptr @f1(ptr %p) {
entry:
  %v0 = call i64 @f()
  %v1 = call ptr @h1(ptr %p) nounwind
  ret ptr %v1
}

; TARGET

declare i64 @h0(ptr)

define i64 @f() {
entry:
  %v0 = alloca [1 x i8], align 4
  %v1 = call i64 @h0(ptr %v0)
  ret i64 %v1
}

declare ptr @h1(ptr)

define ptr @f1(ptr %p) {
entry:
  %v0.i = alloca [1 x i8], align 4
  call void @llvm.lifetime.start.p0(ptr %v0.i)
  %v1.i = call i64 @h0(ptr %v0.i)
  call void @llvm.lifetime.end.p0(ptr %v0.i)
  %v1 = call ptr @h1(ptr %p) #1
  ret ptr %v1
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #0

declare void @llvm.lifetime.end.p0(ptr captures(none)) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #1 = { nounwind }
