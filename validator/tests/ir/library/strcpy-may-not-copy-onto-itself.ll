; The two strings overlap.
; EXPECT @f: incorrect

define void @f() {
  %a = alloca [8 x i8], align 8
  store i64 25185, ptr %a, align 8
  ret void
}

; TARGET

define void @f() {
  %a = alloca [8 x i8], align 8
  store i64 25185, ptr %a, align 8
  %r = call ptr @strcpy(ptr %a, ptr %a)
  ret void
}

declare ptr @strcpy(ptr, ptr)
