; passes: inline
; expect: miscompile
; why: The target has UB where the source has none: an assumption is false.
; llvm: 23.1.3
; origin: seed 17023, case 23791, profile ipo
; lines: 18
; format: 1

target datalayout = "e-p:64:64:64:32-i64:64-n32:64"

declare void @llvm.assume(i1)

define void @f(i32 %x) {
entry:
  %v0 = icmp sgt i32 %x, -4194303
  br i1 %v0, label %bb1, label %bb2

bb1:
  ret void

bb2:
  call void @llvm.assume(i1 false)
  ret void
}

define void @f1() {
entry:
  %v0 = ptrtoint ptr null to i32
  call void @f(i32 %v0)
  ret void
}
