; Each use of the sum may see another %x, and for each the source may choose the sign of a zero anew.

declare void @use(half)

define half @src(half %x) {
  %sum = fadd nsz half %x, 0.0
  call void @use(half %sum)
  ret half %sum
}

; EXPECT: unknown undef-inputs undef-float
define half @tgt(half %x) {
  call void @use(half %x)
  ret half %x
}

define half @src_with_constant() {
  %product = fmul half undef, -1.0
  call void @use(half %product)
  ret half %product
}

; EXPECT: unknown source-choices
define half @tgt_with_constant() {
  call void @use(half undef)
  ret half undef
}

; If %x is either zero and the constant is taken as -0, the source's result is undef too.
define noundef half @src_with_equal_results(half %x) {
  %sum = fadd nsz half %x, 0.0
  ret half %sum
}

; EXPECT: bounded defined-inputs
define noundef half @tgt_with_equal_results(half %x) {
  ret half %x
}
