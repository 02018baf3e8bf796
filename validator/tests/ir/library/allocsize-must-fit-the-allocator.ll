; EXPECT @f: unknown contradicted-callee
declare ptr @aligned_alloc(i64, i64) #0

define ptr @f() {
  %r = call ptr @aligned_alloc(i64 64, i64 64)
  ret ptr %r
}

attributes #0 = { allocsize(1) }
; TARGET
declare ptr @aligned_alloc(i64, i64) #0

define ptr @f() {
  %r = call ptr @aligned_alloc(i64 64, i64 64)
  ret ptr %r
}

attributes #0 = { allocsize(0,1) }
