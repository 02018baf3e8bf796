; The spellings that are new in LLVM 23.
module asm
    "nop"
    "nop"
module asm(target_features: "+avx")
    "nop"

@half = global [5 x half] [half 0.1, half 9.997550e-02, half -inf, half f0x3C01, half 6.0e-8]
@bfloat = global [2 x bfloat] [bfloat 0.1, bfloat +snan(0x1)]
@float = global [7 x float] [float +1.0, float 1., float 0x1.8p1, float -0x1.p-149, float f0x3F800001, float -0.0, float 0.1]
@nans = global [6 x float] [float +qnan, float -qnan, float +nan(0x1), float -snan(0x2), float +snan(0x0), float +nan(0xFFFFFFFFF)]
@double = global [4 x double] [double 0.1, double +inf, double 0x1.FFFFFFFFFFFFFp+1023, double f0x0000000000000001]
@x87 = global [5 x x86_fp80] [x86_fp80 0.1, x86_fp80 -inf, x86_fp80 +qnan, x86_fp80 -snan(0x3), x86_fp80 f0x3FFF8000000000000001]
@quad = global [4 x fp128] [fp128 0.1, fp128 1.0e4000, fp128 +nan(0x10000000000000001), fp128 f0x3FFF0000000000000000000000000001]
@pair = global [5 x ppc_fp128] [ppc_fp128 0.1, ppc_fp128 -0.1, ppc_fp128 -1.5, ppc_fp128 -inf, ppc_fp128 f0x3C000000000000013FF0000000000000]
@nulls = global <2 x ptr> splat (ptr null)

declare void @reads() memory(read, argmem: none, inaccessiblemem: none, target_mem: none)
declare void @flushes() denormal_fpenv(preservesign)
declare void @flushes_floats() denormal_fpenv(ieee|ieee, float: preservesign|dynamic)
declare void @llvm.assume(i1)

define float @f(i32 %x, ptr dead_on_return(4) nofree %p, ptr %callee) noipa flatten nooutline align 4 prefalign(16) {
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p), "align"(ptr %p, i64 4), "ignore"() ]
  call void %callee(), !inline_history !0
  %byte = getelementptr [4 x i8], ptr %p, i32 %x
  %a = uitofp fast nneg i32 %x to float
  %b = sitofp nsz i32 %x to float
  %c = atomicrmw fmaximumnum ptr %byte, float %b monotonic
  %d = atomicrmw add ptr %byte, <2 x i32> splat (i32 1) monotonic
  ret float %a
}

!0 = distinct !{ptr @reads, null}
