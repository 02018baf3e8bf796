; @cur starts as @s, so the source returns true.
; EXPECT @set: correct
; EXPECT @f: unknown replaced-global

@s = internal global i32 0
@cur = internal global ptr @s

define void @set(ptr %p) {
  store ptr %p, ptr @cur
  ret void
}

define i1 @f() {
  %p = load ptr, ptr @cur
  %v = load i32, ptr %p
  %c = icmp eq ptr %p, @s
  ret i1 %c
}

; TARGET

define void @set(ptr %p) {
  ret void
}

define i1 @f() {
  ret i1 false
}
