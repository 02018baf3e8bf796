; `fp128` and `x86_fp80` have arithmetic.

define fp128 @src1() {
  %r = call fp128 @llvm.sqrt.f128(fp128 0xL00000000000000004000000000000000)
  ret fp128 %r
}

; EXPECT: correct
define fp128 @tgt1() {
  ret fp128 0xLC908B2FB1366EA953FFF6A09E667F3BC
}

define x86_fp80 @src2() {
  %r = fdiv x86_fp80 0xK3FFF8000000000000000, 0xK4000C000000000000000
  ret x86_fp80 %r
}

; EXPECT: correct
define x86_fp80 @tgt2a() {
  ret x86_fp80 0xK3FFDAAAAAAAAAAAAAAAB
}

; EXPECT: incorrect value
define x86_fp80 @tgt2b() {
  ret x86_fp80 0xK3FFDAAAAAAAAAAAAAAAA
}

define x86_fp80 @src3(x86_fp80 noundef %x) {
  %n = fneg x86_fp80 %x
  %r = fneg x86_fp80 %n
  ret x86_fp80 %r
}

; EXPECT: correct
define x86_fp80 @tgt3(x86_fp80 noundef %x) {
  ret x86_fp80 %x
}

define x86_fp80 @src4(x86_fp80 noundef %x) {
  ret x86_fp80 %x
}

; EXPECT: unknown unusual-extended
define x86_fp80 @tgt4(x86_fp80 noundef %x) {
  %n = fneg x86_fp80 %x
  %r = fneg x86_fp80 %n
  ret x86_fp80 %r
}
