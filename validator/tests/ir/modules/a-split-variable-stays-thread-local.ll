; Incorrect: "each thread will have a separate copy": a second thread's @get now sees the first one's @set.
; EXPECT @set: unknown replaced-global
; EXPECT @get: unknown replaced-global

@s = internal thread_local global { i32, i32 } zeroinitializer
define void @set(i32 noundef %x) {
  store i32 %x, ptr @s
  ret void
}
define i32 @get() {
  %v = load i32, ptr @s
  ret i32 %v
}

; TARGET

@s.0 = internal global i32 0
define void @set(i32 noundef %x) {
  store i32 %x, ptr @s.0
  ret void
}
define i32 @get() {
  %v = load i32, ptr @s.0
  ret i32 %v
}
