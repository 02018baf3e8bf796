; passes: instsimplify
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns undef and the target poison.
; llvm: 19.1.7
; origin: seed 19, case 281673, mutated from profile constexpr
; lines: 9
; format: 1

define i8 @f(i1 %c, i8 %x) {
entry:
  br i1 %c, label %bb1, label %bb2

bb1:
  br label %bb2

bb2:
  %v0 = phi i8 [ undef, %bb1 ], [ %x, %entry ]
  ret i8 %v0
}
