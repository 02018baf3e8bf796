; passes: instcombine
; expect: miscompile
; why: The source returns <false, false> and the target <false, poison>.
; llvm: 22.1.8
; lines: 7
; format: 1

define <2 x i1> @f(<2 x i4> %x) {
entry:
  %v0 = icmp slt <2 x i4> %x, <i4 0, i4 poison>
  %v1 = icmp eq <2 x i4> %x, zeroinitializer
  %v2 = select <2 x i1> %v1, <2 x i1> zeroinitializer, <2 x i1> %v0
  ret <2 x i1> %v2
}
