; passes: function-attrs
; expect: miscompile
; why: The target has UB where the source has none: a value that must be well defined is poison or undef.
; llvm: 22.1.8
; clean-on: 23
; origin: seed 2026, case 28928, mutated from attributes.ll, @returns_magnitude
; lines: 6
; format: 1

define half @f() {
entry:
  %v0 = call nofpclass(snan pinf sub pnorm) half @llvm.fabs.f16(half bitcast (i16 1 to half))
  ret half %v0
}

declare half @llvm.fabs.f16(half)
