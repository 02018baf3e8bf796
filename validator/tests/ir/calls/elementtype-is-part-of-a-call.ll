; It gives the stride.
; EXPECT @f: unknown unknown-intrinsic

define ptr @f(ptr %p) {
  %r = call ptr @llvm.preserve.array.access.index.p0.p0(ptr elementtype(i32) %p, i32 0, i32 3)
  ret ptr %r
}

; TARGET

define ptr @f(ptr %p) {
  %r = call ptr @llvm.preserve.array.access.index.p0.p0(ptr elementtype(i8) %p, i32 0, i32 3)
  ret ptr %r
}
