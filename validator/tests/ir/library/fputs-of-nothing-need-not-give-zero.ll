; fputs promises only a result that is not negative.
; EXPECT @f: incorrect

@e = private unnamed_addr constant [1 x i8] zeroinitializer
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @fputs(ptr, ptr)
define i32 @f(ptr %p, ptr %q, i32 %n) {
entry:
  %r = call i32 (ptr, ptr, ...) @fprintf(ptr %p, ptr @e)
  ret i32 %r
}

; TARGET
@e = private unnamed_addr constant [1 x i8] zeroinitializer
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @fputs(ptr, ptr)
define i32 @f(ptr %p, ptr %q, i32 %n) {
entry:
  %r = call i32 @fputs(ptr @e, ptr %p)
  ret i32 %r
}
