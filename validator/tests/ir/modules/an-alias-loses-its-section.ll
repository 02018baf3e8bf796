; EXPECT @a: correct
; EXPECT @b: unknown linker-interface
define void @a() unnamed_addr section ".init.text" {
  ret void
}

define void @b() unnamed_addr section ".text.keep" {
  ret void
}
; TARGET
@b = unnamed_addr alias void (), ptr @a

define void @a() unnamed_addr section ".init.text" {
  ret void
}
