; `argmem` speaks of pointer arguments, and LLVM does not count a vector of them.

declare <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr>, <2 x i1>, <2 x i8>)

define <2 x i8> @src(<2 x ptr> %p, <2 x i1> %on) {
  %r = call <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> %p, <2 x i1> %on, <2 x i8> zeroinitializer)
  ret <2 x i8> %r
}

; EXPECT: unknown member-as-argument
define <2 x i8> @tgt(<2 x ptr> %p, <2 x i1> %on) {
  %r = call <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> %p, <2 x i1> %on, <2 x i8> zeroinitializer) memory(argmem: read)
  ret <2 x i8> %r
}
