; instcombine makes it of integer operations.

define float @src(float noundef %x) "no-signed-zeros-fp-math"="true" {
  %i = bitcast float %x to i32
  %n = xor i32 %i, -2147483648
  %r = bitcast i32 %n to float
  ret float %r
}

; EXPECT: unknown rewriting-flags
define float @tgt(float noundef %x) "no-signed-zeros-fp-math"="true" {
  %r = fneg float %x
  ret float %r
}
