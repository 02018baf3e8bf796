; passes: instcombine
; expect: miscompile
; why: The source has @clobber(object2+64) where the target has @clobber(poison).
; llvm: 23.1.3
; lines: 7
; format: 1

define void @f(b32 %x, ptr %p) {
entry:
  store volatile b32 %x, ptr %p, align 1
  call void @clobber(ptr %p)
  ret void
}

declare void @clobber(ptr)
