; passes: newgvn
; expect: hang
; why: still running after 15.0 s of CPU time
; llvm: 23.1.3
; origin: seed 1033, case 6641, mutated from profile calls
; lines: 11
; format: 1

define <2 x i8> @f(i1 %c) {
entry:
  %v0 = icmp eq <2 x i8> <i8 poison, i8 -1>, zeroinitializer
  br label %bb1

bb1:
  %v1 = phi <2 x i8> [ zeroinitializer, %entry ], [ %v2, %bb1 ]
  %v2 = select <2 x i1> %v0, <2 x i8> zeroinitializer, <2 x i8> %v1
  br i1 %c, label %bb1, label %bb2

bb2:
  ret <2 x i8> %v1
}
