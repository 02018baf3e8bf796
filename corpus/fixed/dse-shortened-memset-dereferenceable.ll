; passes: dse
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The target has UB where the source has none: a pointer is not dereferenceable as claimed.
; llvm: 19.1.7
; origin: seed 19, case 1081911, profile ipo
; lines: 7
; format: 1

declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)

define void @f(ptr %p) {
entry:
  call void @llvm.memset.p0.i8(ptr dereferenceable(32) %p, i8 0, i8 32, i1 false)
  call void @llvm.memset.p0.i8(ptr %p, i8 0, i8 1, i1 false)
  ret void
}
