; Threads now share the counter.
; EXPECT @next: unknown replaced-global

@0 = internal thread_local global i32 0

define i32 @next() {
  %v = load i32, ptr @0
  %n = add i32 %v, 1
  store i32 %n, ptr @0
  ret i32 %v
}

; TARGET

@0 = internal  global i32 0

define i32 @next() {
  %v = load i32, ptr @0
  %n = add i32 %v, 1
  store i32 %n, ptr @0
  ret i32 %v
}
