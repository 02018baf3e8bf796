; The order of a reduction shows in how it treats a signaling NaN.

define half @src() {
  %r = call half @llvm.vector.reduce.fmax.v3f16(<3 x half> <half 1.0, half 2.0, half 0xH7D00>)
  ret half %r
}

; EXPECT: unknown signaling-reduction
define half @tgt() {
  ret half 1.0
}
