; The two bytes may belong to two objects.

define <2 x i8> @src(i64 noundef %a) {
  %p = inttoptr i64 %a to ptr
  %x = load i8, ptr %p, !noundef !{}
  %b = add i64 %a, 1
  %q = inttoptr i64 %b to ptr
  %y = load i8, ptr %q, !noundef !{}
  %v = insertelement <2 x i8> poison, i8 %x, i32 0
  %r = insertelement <2 x i8> %v, i8 %y, i32 1
  ret <2 x i8> %r
}

; EXPECT: incorrect
define <2 x i8> @tgt(i64 noundef %a) {
  %p = inttoptr i64 %a to ptr
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> splat (i1 true), <2 x i8> poison)
  ret <2 x i8> %r
}

declare <2 x i8> @llvm.masked.load.v2i8.p0(ptr captures(none), <2 x i1>, <2 x i8>)
