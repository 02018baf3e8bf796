; A strict operation may raise exceptions, which are not compared.

define half @src(half noundef %x) strictfp {
  %r = call half @llvm.experimental.constrained.fadd.f16(half %x, half %x, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret half %x
}

; EXPECT: unknown float-exceptions
define half @tgt(half noundef %x) strictfp {
  ret half %x
}
