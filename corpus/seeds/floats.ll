; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=instsimplify -S < %s
; Floating point: signed zeros, NaNs and infinities, and the flags that waive them.

define half @sign_1(half %r, half %s) {
  %fsub = fsub nsz half %r, %s
  %fneg = fneg half %fsub
  ret half %fneg
}

define half @sign_2(half %r) {
  %fmul = fmul half %r, 2.0
  %fneg = fneg nnan half %fmul
  ret half %fneg
}

define half @sign_3(half %r) {
  %fdiv = fdiv half 2.0, %r
  %fneg = fneg ninf half %fdiv
  ret half %fneg
}

define half @sign_4(half %r) {
  %fadd = fadd half %r, 1.0
  %fneg = fneg nsz half %fadd
  ret half %fneg
}

define half @sign_5(half %r) {
  %fsub = fsub half -0.0, %r
  ret half %fsub
}

define half @sign_6(half %r) {
  %fsub = fsub nsz half 0.0, %r
  ret half %fsub
}

define half @sign_7(half %r, half %s) {
  %fneg = fneg half %r
  %fadd = fadd half %fneg, %s
  ret half %fadd
}

define half @sign_8(half %r, half %s) {
  %fneg = fneg nnan half %s
  %fsub = fsub half %r, %fneg
  ret half %fsub
}

define half @sign_9(half %r, half %s) {
  %fneg = fneg half %r
  %fneg2 = fneg half %s
  %fmul = fmul nnan half %fneg, %fneg2
  ret half %fmul
}

define half @sign_10(half %r) {
  %fneg = fneg half %r
  %fdiv = fdiv half %fneg, 4.0
  ret half %fdiv
}

define half @sign_11(i1 %c, half %r, half %s) {
  %fneg = fneg half %r
  %sel = select nnan i1 %c, half %fneg, half %s
  %fneg2 = fneg half %sel
  ret half %fneg2
}

define half @sign_12(i1 %c, half %r, half %s) {
  %fneg = fneg half %s
  %sel = select i1 %c, half %r, half %fneg
  %fneg2 = fneg nsz half %sel
  ret half %fneg2
}

define half @sign_13(half %r, half %s) {
  %fneg = fneg half %r
  %fsub = fsub nsz half %fneg, %s
  ret half %fsub
}

define half @sign_14(half %r, half %s) {
  %copysign = call half @llvm.copysign.f16(half %r, half %s)
  %fneg = fneg half %copysign
  ret half %fneg
}

define half @identity_1(half %r) {
  %fadd = fadd nsz half %r, 0.0
  ret half %fadd
}

define half @identity_2(half %r) {
  %fadd = fadd half %r, -0.0
  ret half %fadd
}

define half @identity_3(half %r) {
  %fmul = fmul nnan nsz half %r, 0.0
  ret half %fmul
}

define half @identity_4(half %r) {
  %fmul = fmul half %r, -1.0
  ret half %fmul
}

define half @identity_5(half %r) {
  %fsub = fsub nnan half %r, %r
  ret half %fsub
}

define half @identity_6(half %r) {
  %fdiv = fdiv nnan half %r, %r
  ret half %fdiv
}

define half @identity_7(half %r) {
  %fdiv = fdiv half %r, 2.0
  ret half %fdiv
}

define half @identity_8(half %r) {
  %fdiv = fdiv nnan nsz half %r, 0.0
  ret half %fdiv
}

define half @identity_9(half %r) {
  %fneg = fneg half %r
  %fadd = fadd nnan half %fneg, %r
  ret half %fadd
}

define half @identity_10(half %r) {
  %fmul = fmul ninf half %r, 0x7FF0000000000000
  ret half %fmul
}

define half @identity_11(i1 %c, half %r) {
  %uitofp = uitofp i1 %c to half
  %fmul = fmul nnan half %uitofp, %r
  ret half %fmul
}

define half @identity_12(i1 %c, half %r) {
  %sel = select i1 %c, half 1.0, half -1.0
  %fmul = fmul half %sel, %r
  ret half %fmul
}

define half @identity_13(half %r) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %fdiv = fdiv nnan ninf half %r, %fabs
  ret half %fdiv
}

define half @magnitude_1(half %r) {
  %fneg = fneg half %r
  %fabs = call half @llvm.fabs.f16(half %fneg)
  ret half %fabs
}

define half @magnitude_2(half %r) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %fmul = fmul half %fabs, %fabs
  ret half %fmul
}

define half @magnitude_3(i1 %c, half %r) {
  %sel = select i1 %c, half %r, half -2.0
  %fabs = call nnan half @llvm.fabs.f16(half %sel)
  ret half %fabs
}

define half @magnitude_4(half %r) {
  %cmp = fcmp olt half %r, 0.0
  %fneg = fneg half %r
  %sel = select nsz i1 %cmp, half %fneg, half %r
  ret half %sel
}

define half @magnitude_5(half %r) {
  %cmp = fcmp nnan ole half %r, 0.0
  %fsub = fsub half 0.0, %r
  %sel = select i1 %cmp, half %fsub, half %r
  ret half %sel
}

define half @magnitude_6(half %r) {
  %cmp = fcmp ugt half %r, 0.0
  %fneg = fneg nnan half %r
  %sel = select nnan nsz i1 %cmp, half %r, half %fneg
  ret half %sel
}

define half @magnitude_7(half %r) {
  %fmul = fmul nnan half %r, %r
  %fabs = call half @llvm.fabs.f16(half %fmul)
  ret half %fabs
}

define half @magnitude_8(half %r, half %s) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %fabs2 = call half @llvm.fabs.f16(half %s)
  %fmul = fmul ninf half %fabs, %fabs2
  ret half %fmul
}

define half @magnitude_9(half %r, half %s) {
  %copysign = call half @llvm.copysign.f16(half %r, half %s)
  %fabs = call half @llvm.fabs.f16(half %copysign)
  ret half %fabs
}

define half @copied_sign_1(half %r) {
  %copysign = call half @llvm.copysign.f16(half %r, half -1.0)
  ret half %copysign
}

define half @copied_sign_2(half %r, half %s) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %copysign = call nnan half @llvm.copysign.f16(half %fabs, half %s)
  ret half %copysign
}

define half @copied_sign_3(half %r, half %s) {
  %copysign = call nsz half @llvm.copysign.f16(half %s, half %r)
  %copysign2 = call half @llvm.copysign.f16(half %r, half %copysign)
  ret half %copysign2
}

define half @copied_sign_4(half %r, half %s) {
  %fabs = call nnan half @llvm.fabs.f16(half %s)
  %copysign = call half @llvm.copysign.f16(half %r, half %fabs)
  ret half %copysign
}

define half @copied_sign_5(half %r) {
  %bitcast = bitcast half %r to i16
  %cmp = icmp slt i16 %bitcast, 0
  %sel = select i1 %cmp, half -2.0, half 2.0
  ret half %sel
}

define half @copied_sign_6(half %r) {
  %bitcast = bitcast half %r to i16
  %and = and i16 %bitcast, 32767
  %bitcast2 = bitcast i16 %and to half
  ret half %bitcast2
}

define half @copied_sign_7(half %r) {
  %bitcast = bitcast half %r to i16
  %xor = xor i16 %bitcast, -32768
  %bitcast2 = bitcast i16 %xor to half
  ret half %bitcast2
}

define half @copied_sign_8(half %r) {
  %bitcast = bitcast half %r to i16
  %and = and i16 %bitcast, -32768
  %or = or i16 %and, 15360
  %bitcast2 = bitcast i16 %or to half
  ret half %bitcast2
}

define half @least_greatest_1(half %r, half %s) {
  %cmp = fcmp olt half %r, %s
  %sel = select nnan nsz i1 %cmp, half %r, half %s
  ret half %sel
}

define half @least_greatest_2(half %r) {
  %cmp = fcmp nnan ogt half %r, 1.0
  %sel = select i1 %cmp, half %r, half 1.0
  ret half %sel
}

define half @least_greatest_3(half %r, half %s) {
  %cmp = fcmp ult half %r, %s
  %sel = select i1 %cmp, half %s, half %r
  ret half %sel
}

define half @least_greatest_4(half %r) {
  %minnum = call half @llvm.minnum.f16(half %r, half 1.0)
  %minnum2 = call half @llvm.minnum.f16(half %minnum, half 2.0)
  ret half %minnum2
}

define half @least_greatest_5(half %r) {
  %maxnum = call nnan half @llvm.maxnum.f16(half %r, half 0x7FF0000000000000)
  ret half %maxnum
}

define half @least_greatest_6(half %r, half %s) {
  %fneg = fneg half %r
  %fneg2 = fneg half %s
  %minimum = call half @llvm.minimum.f16(half %fneg, half %fneg2)
  ret half %minimum
}

define half @least_greatest_7(half %r) {
  %maximum = call half @llvm.maximum.f16(half %r, half 0x7FF8000000000000)
  ret half %maximum
}

define half @least_greatest_8(half %r, half %s) {
  %maxnum = call half @llvm.maxnum.f16(half %r, half %s)
  %minnum = call half @llvm.minnum.f16(half %maxnum, half %r)
  ret half %minnum
}

define half @least_greatest_9(half %r, half %s) {
  %maximum = call half @llvm.maximum.f16(half %r, half %s)
  %minimum = call half @llvm.minimum.f16(half %r, half %s)
  %fadd = fadd half %maximum, %minimum
  ret half %fadd
}

define half @least_greatest_10(half %r) {
  %cmp = fcmp olt half %r, 1.0
  %cmp2 = fcmp olt half %r, 8.0
  %sel = select i1 %cmp2, half %r, half 8.0
  %sel2 = select i1 %cmp, half 1.0, half %sel
  ret half %sel2
}

define float @least_greatest_11(half %r, half %s) {
  %fpext = fpext half %r to float
  %fpext2 = fpext half %s to float
  %maxnum = call float @llvm.maxnum.f32(float %fpext, float %fpext2)
  ret float %maxnum
}

define half @chosen_1(half %r, half %s) {
  %cmp = fcmp oeq half %r, 0.0
  %fadd = fadd nsz half %s, %r
  %sel = select i1 %cmp, half %s, half %fadd
  ret half %sel
}

define half @chosen_2(half %r) {
  %cmp = fcmp oeq half %r, 2.0
  %sel = select i1 %cmp, half 2.0, half %r
  ret half %sel
}

define half @chosen_3(half %r, half %s) {
  %cmp = fcmp une half %r, %s
  %sel = select nsz i1 %cmp, half %r, half %s
  ret half %sel
}

define half @chosen_4(i1 %c, half %r, half %s) {
  %fadd = fadd half %r, %s
  %sel = select nnan i1 %c, half %fadd, half %r
  ret half %sel
}

define half @chosen_5(i1 %c, half %r, half %s) {
  %fmul = fmul ninf half %r, %s
  %sel = select i1 %c, half %fmul, half %r
  ret half %sel
}

define half @chosen_6(i1 %c, half %r, half %s) {
  %fneg = fneg nnan half %r
  %fneg2 = fneg half %s
  %sel = select ninf i1 %c, half %fneg, half %fneg2
  ret half %sel
}

define half @chosen_7(half %r) {
  %cmp = fcmp ord half %r, 0.0
  %sel = select i1 %cmp, half %r, half 0.0
  ret half %sel
}

define half @chosen_8(half %r) {
  %cmp = fcmp uno half %r, 0.0
  %fabs = call half @llvm.fabs.f16(half %r)
  %sel = select i1 %cmp, half %r, half %fabs
  ret half %sel
}

define half @chosen_9(i1 %c, half %r) {
  %sel = select i1 %c, half %r, half 0.0
  %fadd = fadd nnan half %sel, 1.0
  ret half %fadd
}

define half @chosen_10(half %r) {
  %cmp = fcmp ogt half %r, 0.0
  %fadd = fadd half %r, 2.0
  %sel = select nnan i1 %cmp, half %fadd, half 2.0
  ret half %sel
}

define i1 @compared_1(half %r) {
  %fneg = fneg half %r
  %cmp = fcmp olt half %fneg, 2.0
  ret i1 %cmp
}

define i1 @compared_2(half %r) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %cmp = fcmp oeq half %fabs, 0x7FF0000000000000
  ret i1 %cmp
}

define i1 @compared_3(half %r) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %cmp = fcmp olt half %fabs, 0.0
  ret i1 %cmp
}

define i1 @compared_4(half %r, half %s) {
  %fsub = fsub half %r, %s
  %cmp = fcmp ninf ogt half %fsub, 0.0
  ret i1 %cmp
}

define i1 @compared_5(half %r) {
  %fpext = fpext half %r to float
  %cmp = fcmp oeq float %fpext, 1.5
  ret i1 %cmp
}

define i1 @compared_6(half %r) {
  %fpext = fpext half %r to float
  %cmp = fcmp olt float %fpext, 0x3FB99999A0000000
  ret i1 %cmp
}

define i1 @compared_7(i8 %x) {
  %sitofp = sitofp i8 %x to half
  %cmp = fcmp olt half %sitofp, 4.5
  ret i1 %cmp
}

define i1 @compared_8(i16 %h) {
  %uitofp = uitofp i16 %h to half
  %cmp = fcmp uge half %uitofp, 300.0
  ret i1 %cmp
}

define i1 @compared_9(half %r) {
  %fdiv = fdiv ninf half 1.0, %r
  %cmp = fcmp ninf olt half %fdiv, 0.0
  ret i1 %cmp
}

define i1 @compared_10(half %r) {
  %sqrt = call half @llvm.sqrt.f16(half %r)
  %cmp = fcmp ogt half %sqrt, 0.0
  ret i1 %cmp
}

define i1 @compared_11(half %r) {
  %floor = call half @llvm.floor.f16(half %r)
  %cmp = fcmp ole half %floor, %r
  ret i1 %cmp
}

define i1 @compared_12(half %r) {
  %copysign = call half @llvm.copysign.f16(half 1.0, half %r)
  %cmp = fcmp oeq half %copysign, 1.0
  ret i1 %cmp
}

define i1 @compared_13(half %r) {
  %minnum = call half @llvm.minnum.f16(half %r, half 1.0)
  %cmp = fcmp ogt half %minnum, 2.0
  ret i1 %cmp
}

define i1 @compared_14(half %r) {
  %cmp = fcmp une half %r, %r
  ret i1 %cmp
}

define i1 @compared_15(half %r, half %s) {
  %fadd = fadd half %r, 0.0
  %cmp = fcmp oeq half %fadd, %s
  ret i1 %cmp
}

define i1 @compared_16(half %r) {
  %fmul = fmul half %r, 2.0
  %cmp = fcmp olt half %fmul, 0.0
  ret i1 %cmp
}

define i1 @two_tests_1(half %r, half %s) {
  %cmp = fcmp ord half %r, 0.0
  %cmp2 = fcmp ord half %s, 0.0
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @two_tests_2(half %r, half %s) {
  %cmp = fcmp nnan olt half %r, %s
  %cmp2 = fcmp oeq half %r, %s
  %sel = select i1 %cmp, i1 true, i1 %cmp2
  ret i1 %sel
}

define i1 @two_tests_3(half %r) {
  %cmp = fcmp ord half %r, 0.0
  %fabs = call half @llvm.fabs.f16(half %r)
  %cmp2 = fcmp une half %fabs, 0x7FF0000000000000
  %and = and i1 %cmp, %cmp2
  ret i1 %and
}

define i1 @two_tests_4(half %r) {
  %cmp = fcmp oeq half %r, 0x7FF0000000000000
  %cmp2 = fcmp ninf oeq half %r, 0xFFF0000000000000
  %sel = select i1 %cmp, i1 true, i1 %cmp2
  ret i1 %sel
}

define i1 @two_tests_5(half %r) {
  %cmp = fcmp olt half %r, 2.0
  %cmp2 = fcmp ogt half %r, -2.0
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  ret i1 %sel
}

define i1 @two_tests_6(half %r) {
  %is = call i1 @llvm.is.fpclass.f16(half %r, i32 3)
  %cmp = fcmp oeq half %r, 0.0
  %or = or i1 %is, %cmp
  ret i1 %or
}

define i1 @two_tests_7(half %r) {
  %is = call i1 @llvm.is.fpclass.f16(half %r, i32 96)
  %is2 = call i1 @llvm.is.fpclass.f16(half %r, i32 240)
  %xor = xor i1 %is, %is2
  ret i1 %xor
}

define i1 @two_tests_8(half %r) {
  %is = call i1 @llvm.is.fpclass.f16(half %r, i32 519)
  %not = xor i1 %is, true
  ret i1 %not
}

define i1 @two_tests_9(half %r) {
  %fneg = fneg half %r
  %is = call i1 @llvm.is.fpclass.f16(half %fneg, i32 28)
  ret i1 %is
}

define i1 @two_tests_10(half %r) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %is = call i1 @llvm.is.fpclass.f16(half %fabs, i32 264)
  ret i1 %is
}

define i1 @two_tests_11(half %r) {
  %is = call i1 @llvm.is.fpclass.f16(half %r, i32 516)
  ret i1 %is
}

define i1 @two_tests_12(half %r) {
  %bitcast = bitcast half %r to i16
  %and = and i16 %bitcast, 31744
  %cmp = icmp eq i16 %and, 31744
  ret i1 %cmp
}

define i16 @conversions_1(i8 %x) {
  %sitofp = sitofp i8 %x to float
  %fptosi = fptosi float %sitofp to i16
  ret i16 %fptosi
}

define i8 @conversions_2(i16 %h) {
  %sitofp = sitofp i16 %h to half
  %fptoui = fptoui half %sitofp to i8
  ret i8 %fptoui
}

define half @conversions_3(half %r, half %s) {
  %fpext = fpext half %r to float
  %fpext2 = fpext half %s to float
  %fadd = fadd float %fpext, %fpext2
  %fptrunc = fptrunc float %fadd to half
  ret half %fptrunc
}

define half @conversions_4(float %f) {
  %fneg = fneg nnan float %f
  %fptrunc = fptrunc float %fneg to half
  ret half %fptrunc
}

define float @conversions_5(i8 %x) {
  %sitofp = sitofp i8 %x to half
  %fpext = fpext half %sitofp to float
  ret float %fpext
}

define half @conversions_6(i8 %x) {
  %and = and i8 %x, 63
  %sitofp = sitofp i8 %and to half
  ret half %sitofp
}

define half @conversions_7(i8 %x, i8 %y) {
  %and = and i8 %x, 15
  %sitofp = sitofp i8 %and to half
  %and2 = and i8 %y, 15
  %sitofp2 = sitofp i8 %and2 to half
  %fadd = fadd half %sitofp, %sitofp2
  ret half %fadd
}

define half @conversions_8(i8 %x) {
  %and = and i8 %x, 7
  %uitofp = uitofp i8 %and to half
  %fmul = fmul half %uitofp, -3.0
  ret half %fmul
}

define half @conversions_9(half %r) {
  %fpext = fpext half %r to float
  %floor = call float @llvm.floor.f32(float %fpext)
  %fptrunc = fptrunc float %floor to half
  ret half %fptrunc
}

define half @conversions_10(half %r) {
  %ceil = call half @llvm.ceil.f16(half %r)
  %trunc = call half @llvm.trunc.f16(half %ceil)
  ret half %trunc
}

define half @conversions_11(i1 %c, float %f, half %r) {
  %fpext = fpext half %r to float
  %sel = select ninf i1 %c, float %fpext, float %f
  %fptrunc = fptrunc float %sel to half
  ret half %fptrunc
}

define half @conversions_12(i8 %x) {
  %sitofp = sitofp i8 %x to half
  %floor = call half @llvm.floor.f16(half %sitofp)
  ret half %floor
}

define half @conversions_13(i8 %x) {
  %zext = zext i8 %x to i16
  %uitofp = uitofp nneg i16 %zext to half
  ret half %uitofp
}

define i8 @conversions_14(half %r) {
  %fmul = fmul half %r, 0.0
  %fptosi = fptosi half %fmul to i8
  ret i8 %fptosi
}

define half @fused_1(half %r, half %s) {
  %fma = call half @llvm.fma.f16(half %r, half 1.0, half %s)
  ret half %fma
}

define half @fused_2(half %r, half %s) {
  %fneg = fneg half %r
  %fneg2 = fneg half %s
  %fma = call half @llvm.fma.f16(half %fneg, half %fneg2, half %r)
  ret half %fma
}

define half @fused_3(half %r, half %s) {
  %fmuladd = call nsz half @llvm.fmuladd.f16(half %r, half %s, half 0.0)
  ret half %fmuladd
}

define half @fused_4(half %r, half %s) {
  %fma = call half @llvm.fma.f16(half %r, half %s, half -0.0)
  ret half %fma
}

define half @fused_5(half %r) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %sqrt = call nnan half @llvm.sqrt.f16(half %fabs)
  ret half %sqrt
}

define half @classes_1(half %r) {
  %is = call i1 @llvm.is.fpclass.f16(half %r, i32 3)
  %sel = select i1 %is, half 0.0, half %r
  ret half %sel
}

define half @classes_2(half %r) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %cmp = fcmp oeq half %fabs, 0x7FF0000000000000
  %copysign = call half @llvm.copysign.f16(half 1.0, half %r)
  %sel = select nnan i1 %cmp, half %copysign, half %r
  ret half %sel
}

define i1 @classes_3(half %r) {
  %fmul = fmul half %r, %r
  %cmp = fcmp oeq half %fmul, -1.0
  ret i1 %cmp
}

define i1 @classes_4(half %r) {
  %fadd = fadd ninf half %r, 1.0
  %cmp = fcmp uno half %fadd, 0.0
  ret i1 %cmp
}

define i1 @classes_5(half %r, half %s) {
  %fdiv = fdiv half %r, %s
  %fabs = call half @llvm.fabs.f16(half %fdiv)
  %cmp = fcmp olt half %fabs, 0.0
  ret i1 %cmp
}

define i1 @classes_6(half %r) {
  %maxnum = call half @llvm.maxnum.f16(half %r, half 0.0)
  %cmp = fcmp oge half %maxnum, 0.0
  ret i1 %cmp
}

define i1 @classes_7(i8 %x) {
  %sitofp = sitofp i8 %x to half
  %is = call i1 @llvm.is.fpclass.f16(half %sitofp, i32 96)
  ret i1 %is
}

define i1 @classes_8(half %r) {
  %sqrt = call half @llvm.sqrt.f16(half %r)
  %is = call i1 @llvm.is.fpclass.f16(half %sqrt, i32 60)
  ret i1 %is
}

define i1 @classes_9(half %r) {
  %fpext = fpext half %r to float
  %is = call i1 @llvm.is.fpclass.f32(float %fpext, i32 144)
  ret i1 %is
}

define i1 @classes_10(half %r) {
  %fsub = fsub half %r, %r
  %is = call i1 @llvm.is.fpclass.f16(half %fsub, i32 64)
  ret i1 %is
}

define i1 @classes_11(half %r, half %s) {
  %copysign = call half @llvm.copysign.f16(half %r, half %s)
  %is = call i1 @llvm.is.fpclass.f16(half %copysign, i32 12)
  ret i1 %is
}

define i1 @classes_12(half %r) {
  %minimum = call half @llvm.minimum.f16(half %r, half 0.0)
  %is = call i1 @llvm.is.fpclass.f16(half %minimum, i32 896)
  ret i1 %is
}

define i1 @classes_13(i16 %h) {
  %uitofp = uitofp i16 %h to float
  %fptrunc = fptrunc float %uitofp to half
  %cmp = fcmp une half %fptrunc, 0x7FF0000000000000
  ret i1 %cmp
}

define i1 @classes_14(half %r) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %cmp = fcmp olt half %fabs, 0x3F10000000000000
  ret i1 %cmp
}

define i1 @classes_15(half %r, half %s) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %fmul = fmul half %fabs, 2.0
  %cmp = fcmp ord half %fmul, %s
  ret i1 %cmp
}

define i1 @classes_16(half %r) {
  %canonicalize = call half @llvm.canonicalize.f16(half %r)
  %cmp = fcmp oeq half %canonicalize, %r
  ret i1 %cmp
}

define i1 @classes_17(half %r) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %bitcast = bitcast half %fabs to i16
  %cmp = icmp slt i16 %bitcast, 0
  ret i1 %cmp
}

define i1 @classes_18(i8 %x) {
  %sitofp = sitofp i8 %x to half
  %bitcast = bitcast half %sitofp to i16
  %cmp = icmp eq i16 %bitcast, 0
  ret i1 %cmp
}

define i8 @classes_19(half %r) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %fneg = fneg half %fabs
  %fptoui = fptoui half %fneg to i8
  ret i8 %fptoui
}

define half @mixed_flags_1(half %r) {
  %fneg = fneg ninf half %r
  %fneg2 = fneg nnan half %fneg
  ret half %fneg2
}

define half @mixed_flags_2(half %r, half %s) {
  %fmul = fmul nnan half %r, %s
  %fneg = fneg ninf half %fmul
  ret half %fneg
}

define half @mixed_flags_3(half %r, half %s) {
  %fmul = fmul nsz half %s, -2.0
  %fsub = fsub ninf half %r, %fmul
  ret half %fsub
}

define half @mixed_flags_4(half %r, half %s) {
  %fneg = fneg half %r
  %fmul = fmul half %fneg, %s
  %fadd = fadd nsz half %fmul, %r
  ret half %fadd
}

define half @mixed_flags_5(half %r, half %s) {
  %fsub = fsub nnan half %s, %r
  %fsub2 = fsub nsz half %r, %fsub
  ret half %fsub2
}

define half @mixed_flags_6(half %r, half %s) {
  %fneg = fneg half %r
  %fneg2 = fneg nnan half %s
  %fdiv = fdiv ninf half %fneg, %fneg2
  ret half %fdiv
}

define half @mixed_flags_7(half %r) {
  %fneg = fneg half %r
  %fdiv = fdiv nnan half 2.0, %fneg
  ret half %fdiv
}

define half @mixed_flags_8(half %r, half %s) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %fabs2 = call nnan half @llvm.fabs.f16(half %s)
  %fdiv = fdiv ninf half %fabs, %fabs2
  ret half %fdiv
}

define half @mixed_flags_9(i1 %c, half %r, half %s) {
  %sel = select i1 %c, half %r, half 0.0
  %fmul = fmul nnan nsz half %sel, %s
  ret half %fmul
}

define half @mixed_flags_10(i1 %c, half %r) {
  %sel = select i1 %c, half 1.0, half 0.0
  %fmul = fmul ninf half %sel, %r
  ret half %fmul
}

define half @mixed_flags_11(half %r) {
  %fmul = fmul half %r, -2.0
  %fabs = call ninf half @llvm.fabs.f16(half %fmul)
  ret half %fabs
}

define half @mixed_flags_12(i1 %c, half %r) {
  %fneg = fneg half %r
  %sel = select nnan i1 %c, half %fneg, half %r
  %fabs = call nsz half @llvm.fabs.f16(half %sel)
  ret half %fabs
}

define half @mixed_flags_13(half %r) {
  %fneg = fneg half %r
  %maxnum = call nsz half @llvm.maxnum.f16(half %fneg, half %r)
  ret half %maxnum
}

define half @mixed_flags_14(half %r) {
  %fabs = call half @llvm.fabs.f16(half %r)
  %minimum = call nnan half @llvm.minimum.f16(half %fabs, half %r)
  ret half %minimum
}

define float @mixed_flags_15(i1 %c, half %r) {
  %sel = select nnan i1 %c, half %r, half 1.0
  %fpext = fpext half %sel to float
  ret float %fpext
}

define half @mixed_flags_16(float %f) {
  %fabs = call ninf float @llvm.fabs.f32(float %f)
  %fptrunc = fptrunc float %fabs to half
  ret half %fptrunc
}

define half @mixed_flags_17(half %r) {
  %fpext = fpext half %r to float
  %fmul = fmul ninf float %fpext, 2.0
  %fptrunc = fptrunc float %fmul to half
  ret half %fptrunc
}

define half @mixed_flags_18(half %r, half %s) {
  %fpext = fpext half %r to float
  %fpext2 = fpext half %s to float
  %fdiv = fdiv float %fpext, %fpext2
  %fptrunc = fptrunc float %fdiv to half
  ret half %fptrunc
}

define half @mixed_flags_19(half %r) {
  %cmp = fcmp nsz olt half %r, 0.0
  %sel = select ninf i1 %cmp, half -0.0, half %r
  ret half %sel
}

define half @mixed_flags_20(half %r, half %s) {
  %cmp = fcmp nnan uge half %r, %s
  %fneg = fneg half %r
  %fneg2 = fneg half %s
  %sel = select nsz i1 %cmp, half %fneg, half %fneg2
  ret half %sel
}

define half @mixed_flags_21(half %r) {
  %frem = frem nnan half 0.0, %r
  ret half %frem
}

define half @mixed_flags_22(half %r, half %s) {
  %fneg = fneg half %r
  %fdiv = fdiv half %fneg, %s
  %fadd = fadd nnan half %fdiv, %r
  ret half %fadd
}

declare half @llvm.canonicalize.f16(half)
declare half @llvm.ceil.f16(half)
declare half @llvm.copysign.f16(half, half)
declare half @llvm.fabs.f16(half)
declare float @llvm.fabs.f32(float)
declare half @llvm.floor.f16(half)
declare float @llvm.floor.f32(float)
declare half @llvm.fma.f16(half, half, half)
declare half @llvm.fmuladd.f16(half, half, half)
declare i1 @llvm.is.fpclass.f16(half, i32)
declare i1 @llvm.is.fpclass.f32(float, i32)
declare half @llvm.maximum.f16(half, half)
declare half @llvm.maxnum.f16(half, half)
declare float @llvm.maxnum.f32(float, float)
declare half @llvm.minimum.f16(half, half)
declare half @llvm.minnum.f16(half, half)
declare half @llvm.sqrt.f16(half)
declare half @llvm.trunc.f16(half)
