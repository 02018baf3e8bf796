; The calls differ at once, but the source may go on to UB, which excuses all that came before.

declare void @put(i32) nounwind willreturn

define void @src(ptr noundef %p) {
  br label %loop
loop:
  %v = load volatile i8, ptr %p
  call void @put(i32 1)
  br label %loop
}

; EXPECT: unknown beyond-bound
define void @tgt(ptr noundef %p) {
  br label %loop
loop:
  %v = load volatile i8, ptr %p
  call void @put(i32 2)
  br label %loop
}
