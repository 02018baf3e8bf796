; What the callee leaves unwritten becomes undef.
; EXPECT @f: incorrect

declare void @g0(ptr) memory(argmem: read) nounwind willreturn

define i32 @f(i8 %a0, ptr %a1) {
  %v1 = load i32, ptr %a1, align 4
  call void @g0(ptr %a1)
  call void @g0(ptr %a1)
  ret i32 %v1
}

; TARGET

declare void @g0(ptr) memory(argmem: read) nounwind willreturn

define i32 @f(i8 %a0, ptr %a1) {
  %v1 = load i32, ptr %a1, align 4
  call void @g0(ptr initializes((0, 4)) %a1)
  call void @g0(ptr %a1)
  ret i32 %v1
}
