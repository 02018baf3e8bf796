; A call with an undef argument does not repeat one with a defined argument.

declare i32 @g0(ptr) memory(read)

define void @src(ptr %a1) {
  %v1 = call i32 @g0(ptr %a1)
  %v2 = call i32 @g0(ptr %a1)
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %a1) {
  %v1 = call i32 @g0(ptr %a1)
  %v2 = call i32 @g0(ptr undef)
  ret void
}
