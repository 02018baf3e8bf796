; passes: function-attrs
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The target has UB where the source has none: a value that must be well defined is poison or undef.
; llvm: 19.1.7
; origin: seed 19, case 1088226, mutated from profile scalar
; lines: 7
; format: 1

define half @f(half noundef %x) {
entry:
  br label %bb1

bb1:
  %v0 = phi nnan half [ %x, %entry ]
  ret half %v0
}
