; report: llvm/llvm-project#218569
; passes: constraint-elimination
; fails-on: 16 19 22
; clean-on: 15
; expect: miscompile
; lines: 11
; why: The two offsets add up to INT64_MIN, whose negation overflows inside the solver: with %n=0 the source returns false and the result true (16 also turns both assumes false).

declare void @llvm.assume(i1)

define i1 @is_negative(i64 %n) {
  %pos = icmp sge i64 %n, 0
  call void @llvm.assume(i1 %pos)
  %half = add nsw i64 %n, -4611686018427387904
  %all = add nsw i64 %half, -4611686018427387904
  %low = icmp sle i64 %all, 0
  call void @llvm.assume(i1 %low)
  %r = icmp slt i64 %n, 0
  ret i1 %r
}
