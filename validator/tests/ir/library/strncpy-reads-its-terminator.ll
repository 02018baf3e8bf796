; The terminator lies in the bytes that are written.
; EXPECT @f: incorrect

declare ptr @strncpy(ptr,ptr,i64)
define i32 @f(ptr %p, ptr %q, i32 %n) {
entry:
  %a = alloca [8 x i8]
  store i8 0, ptr %p
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret i32 0
}

; TARGET
declare ptr @strncpy(ptr,ptr,i64)
define i32 @f(ptr %p, ptr %q, i32 %n) {
entry:
  store i8 0, ptr %p
  call ptr @strncpy(ptr %p, ptr %p, i64 4)
  ret i32 0
}
