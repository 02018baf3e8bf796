; passes: early-cse
; expect: crash
; why: invalid IR: Call parameter type does not match function signature!
; llvm: 22.1.8
; clean-on: 23
; origin: seed 2026, case 618272, mutated from addresses.ll, @masked_3
; lines: 8
; format: 1

define void @f() {
entry:
  %v0 = sub <2 x i1> bitcast (i2 ptrtoint (ptr @g to i2) to <2 x i1>), bitcast (i2 ptrtoint (ptr @g to i2) to <2 x i1>)
  call void @use.v2i1(<2 x i1> %v0)
  ret void
}

declare void @use.v2i1(<2 x i1>)

@g = external global i8
