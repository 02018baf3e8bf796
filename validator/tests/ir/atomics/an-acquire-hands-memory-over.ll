define void @src(ptr %lock, ptr %p) {
  %v = load atomic i32, ptr %lock acquire, align 4
  store i32 1, ptr %p
  ret void
}

; EXPECT: unknown thread-ordering
define void @stored_back_before(ptr %lock, ptr %p) {
  %old = load i32, ptr %p
  store i32 %old, ptr %p
  %v = load atomic i32, ptr %lock acquire, align 4
  store i32 1, ptr %p
  ret void
}

define i32 @src_fence(ptr %p) {
  fence acquire
  %v = load i32, ptr %p
  ret i32 %v
}

; EXPECT: unknown thread-ordering
define i32 @noalias_binds_other_threads(ptr noalias %p) {
  fence acquire
  %v = load i32, ptr %p
  ret i32 %v
}
