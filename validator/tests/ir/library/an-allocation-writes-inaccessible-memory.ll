; Also if the object is freed again.
; EXPECT @f: incorrect

declare ptr @malloc(i64)
declare void @free(ptr)

define i32 @f(ptr %a0) {
  %v1 = call ptr @malloc(i64 16)
  call void @free(ptr %v1)
  ret i32 0
}

; TARGET

declare ptr @malloc(i64)
declare void @free(ptr)

define i32 @f(ptr %a0) memory(argmem: read) {
  %v1 = call ptr @malloc(i64 16)
  call void @free(ptr %v1)
  ret i32 0
}
