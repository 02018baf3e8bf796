; passes: scalarizer
; expect: miscompile
; undef-only: yes
; why: The source returns <partly undef, such as 0, poison for some choice of undef> and the target <poison for some choice of undef, poison for some choice of undef>.
; llvm: 23.1.3
; lines: 5
; format: 1

define <2 x i8> @f(<2 x i8> %x, <2 x i8> %y, i1 %c) {
entry:
  %v0 = select i1 %c, <2 x i8> %x, <2 x i8> %y
  ret <2 x i8> %v0
}
