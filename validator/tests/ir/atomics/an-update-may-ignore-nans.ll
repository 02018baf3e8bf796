; `atomicrmw fmaximumnum` and `fminimumnum` ignore a NaN, as the intrinsics of those names do.

; `fmaximumnum`.
define float @src1() {
  %p = alloca float
  store float 1.0, ptr %p
  atomicrmw fmaximumnum ptr %p, float 0x7FF4000000000000 monotonic
  atomicrmw fmaximumnum ptr %p, float 2.0 monotonic
  %r = load float, ptr %p
  ret float %r
}

; EXPECT llvm=23: correct
define float @tgt1a() {
  ret float 2.0
}

; EXPECT llvm=23: incorrect value
define float @tgt1b() {
  ret float 1.0
}

; `fminimumnum`.
define float @src2() {
  %p = alloca float
  store float 1.0, ptr %p
  atomicrmw fminimumnum ptr %p, float 0x7FF4000000000000 monotonic
  atomicrmw fminimumnum ptr %p, float 2.0 monotonic
  %r = load float, ptr %p
  ret float %r
}

; EXPECT llvm=23: correct
define float @tgt2a() {
  ret float 1.0
}

; EXPECT llvm=23: incorrect value
define float @tgt2b() {
  ret float 2.0
}
