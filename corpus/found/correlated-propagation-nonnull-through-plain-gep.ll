; passes: correlated-propagation
; expect: miscompile
; why: The source has @use.p0(object1-1) where the target has @use.p0(poison).
; llvm: 23.1.3
; origin: seed 7023, case 36516, mutated from phis.ll, @load_through_phi
; lines: 10
; format: 1

define void @f(ptr %p) {
entry:
  %v0 = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %v0, align 1
  br label %bb1

bb1:
  call void @use.p0(ptr %p)
  ret void
}

declare void @use.p0(ptr)
