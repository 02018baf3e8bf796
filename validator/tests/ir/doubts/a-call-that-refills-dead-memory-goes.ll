; The first call leaves poison.
; EXPECT @f: unknown

declare void @fill(ptr captures(none)) #0

define i32 @f() {
  %a = alloca i32, align 4
  call void @fill(ptr dead_on_return %a)
  call void @fill(ptr %a)
  %v = load i32, ptr %a, align 4
  ret i32 %v
}

attributes #0 = { nounwind willreturn memory(argmem: write) }

; TARGET

declare void @fill(ptr captures(none)) #0

define i32 @f() {
  %a = alloca i32, align 4
  call void @fill(ptr dead_on_return %a)
  %v = load i32, ptr %a, align 4
  ret i32 %v
}

attributes #0 = { nounwind willreturn memory(argmem: write) }
