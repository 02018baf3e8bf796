; EXPECT @f: unknown assembly-immediate
define void @f(i1 noundef %c) {
  br i1 %c, label %a, label %b

a:
  call void asm sideeffect "int $0", "i"(i32 3)
  ret void

b:
  call void asm sideeffect "int $0", "i"(i32 4)
  ret void
}
; TARGET
define void @f(i1 noundef %c) {
  %n = select i1 %c, i32 3, i32 4
  call void asm sideeffect "int $0", "i"(i32 %n)
  ret void
}
