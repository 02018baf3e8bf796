; passes: gvn
; expect: miscompile
; why: The source has @use(0) where the target has @use(poison).
; llvm: 23.1.3
; lines: 9
; format: 1

define i8 @f(ptr %p) {
entry:
  %v0 = load i16, ptr %p, align 1
  %v1 = trunc i16 %v0 to i8
  %v2 = load i8, ptr %p, align 1
  call void @use(i8 %v2)
  ret i8 %v1
}

declare void @use(i8)
