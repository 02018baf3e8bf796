; Nsz freed the sign of a result.
; Where it is `unknown`, InstCombine still folds by the old rule.

define half @src1() {
  %r = call nsz half @llvm.fabs.f16(half 0.0)
  ret half %r
}

; EXPECT: correct
; EXPECT llvm=23,24: incorrect value
define half @tgt1() {
  ret half -0.0
}

define half @src2() {
  %r = fadd nsz half 0.0, 0.0
  ret half %r
}

; EXPECT llvm=22,23,24: correct
define half @tgt2() {
  ret half -0.0
}

define half @src3() {
  %r = call nsz half @llvm.maximum.f16(half 0.0, half -0.0)
  ret half %r
}

; EXPECT llvm=22,23,24: correct
define half @tgt3() {
  ret half -0.0
}

define half @src4() {
  %r = fsub nsz half 1.0, 1.0
  ret half %r
}

; EXPECT: correct
; EXPECT llvm=23,24: unknown nsz-result
define half @tgt4() {
  ret half -0.0
}

define half @src5() {
  %r = call nsz half @llvm.maximum.f16(half 0.0, half 0.0)
  ret half %r
}

; EXPECT: correct
; EXPECT llvm=23,24: unknown nsz-result
define half @tgt5() {
  ret half -0.0
}
