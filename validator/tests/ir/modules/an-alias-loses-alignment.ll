; EXPECT @a: correct
; EXPECT @b: unknown linker-interface
define void @a() unnamed_addr {
  ret void
}

define void @b() unnamed_addr align 64 {
  ret void
}
; TARGET
@b = unnamed_addr alias void (), ptr @a

define void @a() unnamed_addr {
  ret void
}
