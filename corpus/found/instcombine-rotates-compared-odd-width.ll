; passes: instcombine
; expect: miscompile
; why: The source returns true and the target false. The runs first part at %v2, which is true in the source and false in the target.
; llvm: 23.1.3
; lines: 8
; format: 1

define i1 @f(i33 %x, i33 %y) {
entry:
  %v0 = call i33 @llvm.fshl.i33(i33 %x, i33 %x, i33 %y)
  %v1 = call i33 @llvm.fshl.i33(i33 %x, i33 %x, i33 %x)
  %v2 = icmp eq i33 %v0, %v1
  ret i1 %v2
}

declare i33 @llvm.fshl.i33(i33, i33, i33)
