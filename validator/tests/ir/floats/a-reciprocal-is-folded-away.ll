; instcombine multiplies by the rounded reciprocal of 11.

define half @src(i1 noundef %c) {
  %x = uitofp i1 %c to half
  %a = fmul fast half %x, 11.0
  %r = fdiv fast half %a, 11.0
  ret half %r
}

; EXPECT: unknown rewriting-flags
define half @tgt(i1 noundef %c) {
  %r = select i1 %c, half 0xH3BFF, half 0xH0000
  ret half %r
}
