; RUN: opt -passes=div-rem-pairs -S < %s
; RUN: opt -passes=float2int -S < %s
; RUN: opt -passes=instcombine -S < %s
; Pairs of a quotient and its remainder, and floats that only ever hold integers.

define i8 @pair_1(i8 %x, i8 %y) {
  %sdiv = sdiv i8 %x, %y
  call void @use.i8(i8 %sdiv)
  %srem = srem i8 %x, %y
  ret i8 %srem
}

define i8 @pair_2(i8 %x, i8 %y) {
  %udiv = udiv exact i8 %x, %y
  call void @use.i8(i8 %udiv)
  %urem = urem i8 %x, %y
  ret i8 %urem
}

define i8 @pair_3(i8 %x) {
  %urem = urem i8 %x, 7
  call void @use.i8(i8 %urem)
  %udiv = udiv i8 %x, 7
  ret i8 %udiv
}

define <4 x i8> @pair_4(<4 x i8> %u, <4 x i8> %v) {
  %sdiv = sdiv <4 x i8> %u, %v
  call void @use.v4i8(<4 x i8> %sdiv)
  %mul = mul <4 x i8> %sdiv, %v
  %sub = sub <4 x i8> %u, %mul
  ret <4 x i8> %sub
}

define i16 @integral_1(i8 %x) {
  %sitofp = sitofp i8 %x to float
  %fadd = fadd float %sitofp, 1.0
  %fptosi = fptosi float %fadd to i16
  ret i16 %fptosi
}

define i16 @integral_2(i8 %x, i8 %y) {
  %uitofp = uitofp i8 %x to float
  %uitofp2 = uitofp i8 %y to float
  %fmul = fmul float %uitofp, %uitofp2
  %fptoui = fptoui float %fmul to i16
  ret i16 %fptoui
}

define i8 @integral_3(i8 %x, i8 %y) {
  %sitofp = sitofp i8 %x to half
  %uitofp = uitofp i8 %y to half
  %fsub = fsub half %sitofp, %uitofp
  %fneg = fneg half %fsub
  %fptosi = fptosi half %fneg to i8
  ret i8 %fptosi
}

define i1 @integral_4(i8 %x, i8 %y) {
  %uitofp = uitofp i8 %x to float
  %fadd = fadd float %uitofp, 3.0
  %sitofp = sitofp i8 %y to float
  %cmp = fcmp olt float %fadd, %sitofp
  ret i1 %cmp
}

define i1 @integral_5(i8 %x) {
  %sitofp = sitofp i8 %x to half
  %cmp = fcmp uge half %sitofp, -0.0
  ret i1 %cmp
}

define i16 @integral_6(i8 %x) {
  %sitofp = sitofp i8 %x to half
  %fmul = fmul half %sitofp, 16.0
  %fptosi = fptosi half %fmul to i16
  ret i16 %fptosi
}

declare void @use.i8(i8)
declare void @use.v4i8(<4 x i8>)
