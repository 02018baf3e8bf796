; What follows an unchecked promise has to stay too.
; EXPECT @f: unknown

define i32 @f(ptr noundef %p, i32 noundef %x) {
  store i32 0, ptr %p, align 4
  store i32 %x, ptr %p, align 4
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  ret i32 %x
}

declare ptr @llvm.invariant.start.p0(i64 immarg, ptr captures(none)) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }

; TARGET

define i32 @f(ptr noundef %p, i32 noundef %x) {
  store i32 0, ptr %p, align 4
  store i32 0, ptr %p, align 4
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  store i32 %x, ptr %p, align 4
  ret i32 %x
}

declare ptr @llvm.invariant.start.p0(i64 immarg, ptr captures(none)) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
