; The callee may read the new range and not the old one.
; EXPECT @f: incorrect

target triple = "x86_64-unknown-linux-gnu"

declare ptr @g0(ptr)

declare void @free(ptr)

define ptr @f(ptr initializes((0, 4)) %a0, i32 %a1) {
  %v1 = getelementptr inbounds i8, ptr %a0, i64 4
  %v2 = call ptr @g0(ptr %v1)
  call void @free(ptr %v1)
  ret ptr %a0
}

; TARGET

target triple = "x86_64-unknown-linux-gnu"

declare ptr @g0(ptr)

declare void @free(ptr)

define ptr @f(ptr initializes((4, 8)) %a0, i32 %a1) {
  %v1 = getelementptr inbounds i8, ptr %a0, i64 4
  %v2 = call ptr @g0(ptr %v1)
  call void @free(ptr %v1)
  ret ptr %a0
}
