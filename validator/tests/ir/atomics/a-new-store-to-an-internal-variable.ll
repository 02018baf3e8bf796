; Another thread may be in the module too.
; EXPECT @get: correct
; EXPECT @set: unknown thread-ordering

@g = internal global i32 0
define i32 @get() {
  %v = load i32, ptr @g
  ret i32 %v
}
define void @set(i1 noundef %c, i32 %x) {
  br i1 %c, label %a, label %b
a: store i32 %x, ptr @g
  br label %b
b:
  ret void
}

; TARGET

@g = internal global i32 0
define i32 @get() {
  %v = load i32, ptr @g
  ret i32 %v
}
define void @set(i1 noundef %c, i32 %x) {
  %o = load i32, ptr @g
  %n = select i1 %c, i32 %x, i32 %o
  store i32 %n, ptr @g
  ret void
}
