; malloc is aligned for an i32, so the source is defined for %n >= 4 and returns 1; the target returns 2.

declare ptr @malloc(i64)
declare void @free(ptr)

define i32 @src(i64 noundef %n) {
  %p = call ptr @malloc(i64 %n)
  store i32 1, ptr %p, align 4
  %v = load i32, ptr %p, align 4
  call void @free(ptr %p)
  ret i32 %v
}

; EXPECT: incorrect
define i32 @tgt(i64 noundef %n) {
  %p = call ptr @malloc(i64 %n)
  store i32 1, ptr %p, align 4
  %v = load i32, ptr %p, align 4
  call void @free(ptr %p)
  ret i32 2
}
