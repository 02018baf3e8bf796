; A negative offset leaves the bits above the index alone.
; EXPECT @f: correct

target datalayout = "e-p:64:64:64:32-i64:64-n32:64"

define void @f(ptr %p, i8 %x) {
entry:
  %v0 = getelementptr i8, ptr %p, i64 -1
  call void @llvm.memset.p0.i8(ptr %v0, i8 %x, i8 1, i1 false)
  ret void
}

declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)

; TARGET

target datalayout = "e-p:64:64:64:32-i64:64-n32:64"

define void @f(ptr nofree writeonly captures(none) initializes((-1, 0)) %p, i8 %x) #0 {
entry:
  %v0 = getelementptr i8, ptr %p, i64 -1
  call void @llvm.memset.p0.i8(ptr %v0, i8 %x, i8 1, i1 false)
  ret void
}

declare void @llvm.memset.p0.i8(ptr writeonly captures(none), i8, i8, i1 immarg) #1

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: write) }
