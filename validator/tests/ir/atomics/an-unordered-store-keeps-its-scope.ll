; It would race with other threads.

target triple = "x86_64-unknown-linux-gnu"

define void @src(ptr %p) {
  store atomic i32 1, ptr %p unordered, align 4
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %p) {
  store atomic i32 1, ptr %p syncscope("singlethread") unordered, align 4
  ret void
}
