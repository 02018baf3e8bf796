; The promise ends with the object.
; EXPECT @f: incorrect

declare void @free(ptr)

define ptr @f(ptr %a0, ptr %a1) {
  %v1 = load ptr, ptr %a0, align 1, !invariant.load !0
  call void @free(ptr %a0)
  ret ptr %v1
}

!0 = !{}

; TARGET

declare void @free(ptr)

define ptr @f(ptr %a0, ptr %a1) {
  %v1 = load ptr, ptr %a0, align 1, !invariant.load !0
  call void @free(ptr %a0)
  ret ptr null
}

!0 = !{}
