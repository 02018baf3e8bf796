; EXPECT @f: unknown invariant-memory
declare void @u(ptr)

define ptr @f(ptr %p) {
  %a = load i32, ptr %p, align 4, !invariant.group !0
  call void @u(ptr %p)
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  ret ptr %q
}

declare ptr @llvm.launder.invariant.group.p0(ptr) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(inaccessiblemem: readwrite) }

!0 = !{}
; TARGET
declare void @u(ptr)

define ptr @f(ptr %p) {
  %a = load i32, ptr %p, align 4, !invariant.group !0
  call void @u(ptr %p)
  ret ptr %p
}

!0 = !{}
