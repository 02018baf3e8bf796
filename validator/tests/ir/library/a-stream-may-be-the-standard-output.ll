; EXPECT @f: unknown library-call
@stdout = external global ptr

declare i32 @putchar(i32)

declare i32 @putc(i32, ptr)

define void @f(i32 noundef %c) {
  %s = load ptr, ptr @stdout, align 8, !noundef !0
  %1 = call i32 @putchar(i32 %c)
  ret void
}

!0 = !{}
; TARGET
@stdout = external global ptr

declare i32 @putchar(i32)

declare i32 @putc(i32, ptr)

define void @f(i32 noundef %c) {
  %s = load ptr, ptr @stdout, align 8, !noundef !0
  %1 = call i32 @putc(i32 %c, ptr %s)
  ret void
}

!0 = !{}
