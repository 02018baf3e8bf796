; An inline asm that might unwind "must" have the unwind keyword.

define void @src() {
  call void asm sideeffect "nop", ""()
  ret void
}
; EXPECT: correct
define void @tgt() {
  call void asm sideeffect "nop", ""() nounwind
  ret void
}
