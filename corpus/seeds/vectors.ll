; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=instsimplify -S < %s
; RUN: opt -passes=vector-combine -S < %s
; RUN: opt -passes=scalarizer -S < %s
; Lanes: what moves across a shuffle must not bring poison or a zero divisor into a lane that is used.

target triple = "x86_64-unknown-linux-gnu"

define i8 @extracted_1(<4 x i8> %u) {
  %add = add nsw <4 x i8> %u, <i8 1, i8 2, i8 3, i8 4>
  %lane = extractelement <4 x i8> %add, i64 2
  ret i8 %lane
}

define i8 @extracted_2(<4 x i8> %u, i8 %x) {
  %ins = insertelement <4 x i8> %u, i8 %x, i64 1
  %lane = extractelement <4 x i8> %ins, i64 1
  ret i8 %lane
}

define i8 @extracted_3(<4 x i8> %u, i8 %x, i8 %y) {
  %ins = insertelement <4 x i8> %u, i8 %x, i8 %y
  %lane = extractelement <4 x i8> %ins, i64 2
  ret i8 %lane
}

define i8 @extracted_4(<4 x i8> %u, <4 x i8> %v) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> %v, <4 x i32> <i32 0, i32 5, i32 poison, i32 7>
  %lane = extractelement <4 x i8> %shuf, i64 1
  ret i8 %lane
}

define i8 @extracted_5(i32 %a) {
  %bitcast = bitcast i32 %a to <4 x i8>
  %lane = extractelement <4 x i8> %bitcast, i64 1
  ret i8 %lane
}

define i8 @extracted_6(<2 x i16> %i) {
  %bitcast = bitcast <2 x i16> %i to <4 x i8>
  %lane = extractelement <4 x i8> %bitcast, i64 3
  ret i8 %lane
}

define i8 @extracted_7(<4 x i1> %m, <4 x i8> %u, <4 x i8> %v) {
  %sel = select <4 x i1> %m, <4 x i8> %u, <4 x i8> %v
  %lane = extractelement <4 x i8> %sel, i64 0
  ret i8 %lane
}

define i1 @extracted_8(<4 x i8> %u, i8 %y) {
  %cmp = icmp slt <4 x i8> %u, <i8 0, i8 1, i8 2, i8 3>
  %lane = extractelement <4 x i1> %cmp, i8 %y
  ret i1 %lane
}

define i16 @extracted_9(<4 x i8> %u) {
  %zext = zext <4 x i8> %u to <4 x i16>
  %lane = extractelement <4 x i16> %zext, i64 1
  ret i16 %lane
}

define i8 @extracted_10(i8 %x, i8 %y) {
  %ins = insertelement <4 x i8> poison, i8 %x, i64 0
  %shuf = shufflevector <4 x i8> %ins, <4 x i8> poison, <4 x i32> zeroinitializer
  %lane = extractelement <4 x i8> %shuf, i8 %y
  ret i8 %lane
}

define i8 @extracted_11(<4 x i8> %u, i8 %y) {
  %udiv = udiv <4 x i8> %u, <i8 1, i8 2, i8 3, i8 4>
  %lane = extractelement <4 x i8> %udiv, i8 %y
  ret i8 %lane
}

define i8 @extracted_12(<2 x i16> %i) {
  %lane = extractelement <2 x i16> %i, i64 1
  %trunc = trunc i16 %lane to i8
  ret i8 %trunc
}

define i8 @extracted_13(<4 x i8> %u) {
  %bitcast = bitcast <4 x i8> %u to i32
  %lshr = lshr i32 %bitcast, 8
  %trunc = trunc i32 %lshr to i8
  ret i8 %trunc
}

define <4 x i8> @inserted_1(<4 x i8> %u, i8 %x, i8 %y) {
  %ins = insertelement <4 x i8> %u, i8 %x, i64 2
  %ins2 = insertelement <4 x i8> %ins, i8 %y, i64 0
  ret <4 x i8> %ins2
}

define <4 x i8> @inserted_2(<4 x i8> %u, <4 x i8> %v) {
  %lane = extractelement <4 x i8> %v, i64 1
  %ins = insertelement <4 x i8> %u, i8 %lane, i64 3
  ret <4 x i8> %ins
}

define <4 x i8> @inserted_3(i8 %x) {
  %ins = insertelement <4 x i8> poison, i8 %x, i64 0
  %ins2 = insertelement <4 x i8> %ins, i8 %x, i64 1
  %ins3 = insertelement <4 x i8> %ins2, i8 %x, i64 2
  %ins4 = insertelement <4 x i8> %ins3, i8 %x, i64 3
  ret <4 x i8> %ins4
}

define <4 x i8> @inserted_4(<4 x i8> %u) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  %ins = insertelement <4 x i8> %shuf, i8 9, i64 2
  ret <4 x i8> %ins
}

define <4 x i8> @inserted_5(i8 %x) {
  %ins = insertelement <4 x i8> poison, i8 %x, i64 0
  %shuf = shufflevector <4 x i8> %ins, <4 x i8> poison, <4 x i32> zeroinitializer
  %ins2 = insertelement <4 x i8> %shuf, i8 %x, i64 2
  ret <4 x i8> %ins2
}

define <4 x i8> @inserted_6(i16 %h) {
  %lshr = lshr i16 %h, 8
  %trunc = trunc i16 %lshr to i8
  %trunc2 = trunc i16 %h to i8
  %ins = insertelement <4 x i8> poison, i8 %trunc2, i64 0
  %ins2 = insertelement <4 x i8> %ins, i8 %trunc, i64 1
  ret <4 x i8> %ins2
}

define <4 x i16> @inserted_7(<4 x i8> %u, i8 %x) {
  %zext = zext i8 %x to i16
  %zext2 = zext <4 x i8> %u to <4 x i16>
  %ins = insertelement <4 x i16> %zext2, i16 %zext, i64 1
  ret <4 x i16> %ins
}

define i32 @inserted_8(<4 x i8> %u, i8 %x) {
  %ins = insertelement <4 x i8> %u, i8 %x, i64 0
  %bitcast = bitcast <4 x i8> %ins to i32
  ret i32 %bitcast
}

define <4 x i8> @inserted_9(<4 x i8> %u) {
  %lane = extractelement <4 x i8> %u, i64 2
  %ins = insertelement <4 x i8> %u, i8 %lane, i64 2
  ret <4 x i8> %ins
}

define <2 x float> @inserted_10(<2 x float> %fv, <2 x float> %gv) {
  %lane = extractelement <2 x float> %gv, i64 1
  %fneg = fneg float %lane
  %ins = insertelement <2 x float> %fv, float %fneg, i64 1
  ret <2 x float> %ins
}

define <4 x i8> @shuffled_operands_1(<4 x i8> %u, <4 x i8> %v) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %shuf2 = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %add = add nsw <4 x i8> %shuf, %shuf2
  ret <4 x i8> %add
}

define <4 x i8> @shuffled_operands_2(<4 x i8> %u) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> poison, <4 x i32> <i32 1, i32 1, i32 0, i32 poison>
  %udiv = udiv <4 x i8> %shuf, <i8 3, i8 3, i8 5, i8 1>
  ret <4 x i8> %udiv
}

define <4 x i8> @shuffled_operands_3(<4 x i8> %u) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  %shl = shl nuw <4 x i8> %shuf, <i8 1, i8 2, i8 3, i8 4>
  ret <4 x i8> %shl
}

define <4 x i8> @shuffled_operands_4(<4 x i8> %u) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  %srem = srem <4 x i8> <i8 9, i8 8, i8 7, i8 6>, %shuf
  ret <4 x i8> %srem
}

define <4 x i1> @shuffled_operands_5(<4 x i8> %u) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> poison, <4 x i32> <i32 1, i32 1, i32 1, i32 1>
  %cmp = icmp slt <4 x i8> %shuf, <i8 5, i8 5, i8 5, i8 5>
  ret <4 x i1> %cmp
}

define <4 x i8> @shuffled_operands_6(<4 x i8> %u, i8 %x, i8 %y) {
  %ins = insertelement <4 x i8> poison, i8 %x, i64 0
  %shuf = shufflevector <4 x i8> %ins, <4 x i8> poison, <4 x i32> zeroinitializer
  %ins2 = insertelement <4 x i8> poison, i8 %y, i64 0
  %shuf2 = shufflevector <4 x i8> %ins2, <4 x i8> poison, <4 x i32> zeroinitializer
  %mul = mul <4 x i8> %shuf2, %u
  %mul2 = mul <4 x i8> %shuf, %mul
  ret <4 x i8> %mul2
}

define <4 x i8> @shuffled_operands_7(<4 x i1> %m, <4 x i8> %u, <4 x i8> %v) {
  %shuf = shufflevector <4 x i1> %m, <4 x i1> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %shuf2 = shufflevector <4 x i8> %u, <4 x i8> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %shuf3 = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %sel = select <4 x i1> %shuf, <4 x i8> %shuf2, <4 x i8> %shuf3
  ret <4 x i8> %sel
}

define <4 x i8> @shuffled_operands_8(<4 x i8> %u, <4 x i8> %v) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> poison, <4 x i32> <i32 1, i32 0, i32 poison, i32 2>
  %shuf2 = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> <i32 1, i32 0, i32 poison, i32 2>
  %smax = call <4 x i8> @llvm.smax.v4i8(<4 x i8> %shuf, <4 x i8> %shuf2)
  ret <4 x i8> %smax
}

define <2 x float> @shuffled_operands_9(<2 x float> %fv) {
  %shuf = shufflevector <2 x float> %fv, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %fneg = fneg nnan <2 x float> %shuf
  ret <2 x float> %fneg
}

define <2 x i8> @shuffled_operands_10(<2 x i16> %i) {
  %shuf = shufflevector <2 x i16> %i, <2 x i16> poison, <2 x i32> <i32 1, i32 1>
  %trunc = trunc <2 x i16> %shuf to <2 x i8>
  ret <2 x i8> %trunc
}

define <4 x i8> @blends_1(<4 x i8> %u) {
  %add = add nsw <4 x i8> %u, <i8 1, i8 2, i8 3, i8 4>
  %shuf = shufflevector <4 x i8> %add, <4 x i8> %u, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  ret <4 x i8> %shuf
}

define <4 x i8> @blends_2(<4 x i8> %u) {
  %mul = mul nsw <4 x i8> %u, <i8 1, i8 2, i8 3, i8 4>
  %shl = shl nsw <4 x i8> %u, <i8 1, i8 2, i8 3, i8 4>
  %shuf = shufflevector <4 x i8> %mul, <4 x i8> %shl, <4 x i32> <i32 0, i32 5, i32 poison, i32 7>
  ret <4 x i8> %shuf
}

define <4 x i8> @blends_3(<4 x i8> %u, <4 x i8> %v) {
  %sdiv = sdiv <4 x i8> %u, <i8 1, i8 2, i8 3, i8 4>
  %sdiv2 = sdiv <4 x i8> %v, <i8 5, i8 6, i8 7, i8 8>
  %shuf = shufflevector <4 x i8> %sdiv, <4 x i8> %sdiv2, <4 x i32> <i32 4, i32 1, i32 2, i32 poison>
  ret <4 x i8> %shuf
}

define <4 x i8> @blends_4(<4 x i8> %u) {
  %or = or disjoint <4 x i8> %u, <i8 1, i8 2, i8 4, i8 8>
  %add = add <4 x i8> %u, <i8 1, i8 2, i8 3, i8 4>
  %shuf = shufflevector <4 x i8> %or, <4 x i8> %add, <4 x i32> <i32 0, i32 1, i32 6, i32 7>
  ret <4 x i8> %shuf
}

define <2 x float> @blends_5(<2 x float> %fv) {
  %fadd = fadd nnan <2 x float> %fv, <float 1.0, float 2.0>
  %shuf = shufflevector <2 x float> %fadd, <2 x float> %fv, <2 x i32> <i32 0, i32 3>
  ret <2 x float> %shuf
}

define <4 x i8> @blends_6(<4 x i8> %u, <4 x i8> %v) {
  %and = and <4 x i8> %u, zeroinitializer
  %cmp = icmp ne <4 x i8> <i8 1, i8 0, i8 1, i8 0>, %and
  %sel = select <4 x i1> %cmp, <4 x i8> %u, <4 x i8> %v
  ret <4 x i8> %sel
}

define <4 x i8> @blends_7(<4 x i1> %m, <4 x i8> %u, <4 x i8> %v) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> %v, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  %sel = select <4 x i1> %m, <4 x i8> %shuf, <4 x i8> %u
  ret <4 x i8> %sel
}

define <4 x i8> @blends_8(<4 x i8> %u, <4 x i8> %v) {
  %and = and <4 x i8> %u, <i8 -1, i8 0, i8 -1, i8 0>
  %and2 = and <4 x i8> %v, <i8 0, i8 -1, i8 0, i8 -1>
  %or = or <4 x i8> %and, %and2
  ret <4 x i8> %or
}

define <4 x i8> @blends_9(<4 x i1> %m, <4 x i8> %u, <4 x i8> %v) {
  %sel = select <4 x i1> %m, <4 x i8> %u, <4 x i8> %v
  %sel2 = select <4 x i1> %m, <4 x i8> %v, <4 x i8> %u
  %shuf = shufflevector <4 x i8> %sel, <4 x i8> %sel2, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  ret <4 x i8> %shuf
}

define <4 x i8> @shuffles_1(<4 x i8> %u, <4 x i8> %v) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> %v, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %shuf2 = shufflevector <4 x i8> %shuf, <4 x i8> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 poison>
  ret <4 x i8> %shuf2
}

define <4 x i8> @shuffles_2(<4 x i8> %u) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> poison, <2 x i32> <i32 0, i32 1>
  %shuf2 = shufflevector <4 x i8> %u, <4 x i8> poison, <2 x i32> <i32 2, i32 3>
  %shuf3 = shufflevector <2 x i8> %shuf, <2 x i8> %shuf2, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x i8> %shuf3
}

define <4 x i8> @shuffles_3(<4 x i8> %u, <4 x i8> %v, i8 %x) {
  %ins = insertelement <4 x i8> %u, i8 %x, i64 1
  %shuf = shufflevector <4 x i8> %ins, <4 x i8> %v, <4 x i32> <i32 1, i32 5, i32 6, i32 7>
  ret <4 x i8> %shuf
}

define <2 x i8> @shuffles_4(<2 x i16> %i) {
  %bitcast = bitcast <2 x i16> %i to <4 x i8>
  %shuf = shufflevector <4 x i8> %bitcast, <4 x i8> poison, <2 x i32> <i32 0, i32 2>
  ret <2 x i8> %shuf
}

define i32 @shuffles_5(<4 x i8> %u) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %bitcast = bitcast <4 x i8> %shuf to i32
  ret i32 %bitcast
}

define <4 x i16> @shuffles_6(<4 x i8> %u, <4 x i8> %v) {
  %zext = zext <4 x i8> %u to <4 x i16>
  %zext2 = zext nneg <4 x i8> %v to <4 x i16>
  %shuf = shufflevector <4 x i16> %zext, <4 x i16> %zext2, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  ret <4 x i16> %shuf
}

define <4 x i8> @shuffles_7(<4 x i8> %u, <4 x i8> %v) {
  %add = add nuw <4 x i8> %u, %v
  %add2 = add <4 x i8> %v, <i8 3, i8 3, i8 3, i8 3>
  %shuf = shufflevector <4 x i8> %add, <4 x i8> %add2, <4 x i32> <i32 0, i32 4, i32 2, i32 6>
  ret <4 x i8> %shuf
}

define <2 x i16> @shuffles_8(<4 x i8> %u) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> poison, <4 x i32> <i32 2, i32 3, i32 0, i32 1>
  %bitcast = bitcast <4 x i8> %shuf to <2 x i16>
  ret <2 x i16> %bitcast
}

define <4 x i8> @shuffles_9(i8 %x) {
  %ins = insertelement <4 x i8> poison, i8 %x, i64 0
  %shl = shl <4 x i8> %ins, <i8 2, i8 2, i8 2, i8 2>
  %shuf = shufflevector <4 x i8> %shl, <4 x i8> poison, <4 x i32> zeroinitializer
  ret <4 x i8> %shuf
}

define <4 x i8> @shuffles_10(<4 x i8> %u, <4 x i8> %v) {
  %abs = call <4 x i8> @llvm.abs.v4i8(<4 x i8> %u, i1 true)
  %abs2 = call <4 x i8> @llvm.abs.v4i8(<4 x i8> %v, i1 false)
  %shuf = shufflevector <4 x i8> %abs, <4 x i8> %abs2, <4 x i32> <i32 0, i32 1, i32 4, i32 5>
  ret <4 x i8> %shuf
}

define <4 x i8> @shuffles_11(<4 x i8> %u) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> undef, <4 x i32> <i32 0, i32 5, i32 2, i32 poison>
  ret <4 x i8> %shuf
}

define i8 @scalar_work_1(<4 x i8> %u) {
  %lane = extractelement <4 x i8> %u, i64 0
  %lane2 = extractelement <4 x i8> %u, i64 1
  %add = add nsw i8 %lane, %lane2
  ret i8 %add
}

define i1 @scalar_work_2(<4 x i8> %u, <4 x i8> %v) {
  %lane = extractelement <4 x i8> %u, i64 1
  %lane2 = extractelement <4 x i8> %v, i64 1
  %cmp = icmp slt i8 %lane, %lane2
  ret i1 %cmp
}

define i1 @scalar_work_3(<4 x i8> %u) {
  %lane = extractelement <4 x i8> %u, i64 0
  %cmp = icmp sgt i8 %lane, 5
  %lane2 = extractelement <4 x i8> %u, i64 2
  %cmp2 = icmp sgt i8 %lane2, 9
  %and = and i1 %cmp, %cmp2
  ret i1 %and
}

define <4 x i8> @scalar_work_4(i8 %x, i8 %y) {
  %ins = insertelement <4 x i8> <i8 1, i8 2, i8 3, i8 4>, i8 %x, i64 1
  %ins2 = insertelement <4 x i8> <i8 5, i8 6, i8 7, i8 8>, i8 %y, i64 1
  %sdiv = sdiv <4 x i8> %ins, %ins2
  ret <4 x i8> %sdiv
}

define <4 x i8> @scalar_work_5(i8 %x) {
  %ins = insertelement <4 x i8> poison, i8 %x, i64 0
  %shl = shl nuw <4 x i8> %ins, <i8 1, i8 2, i8 3, i8 4>
  ret <4 x i8> %shl
}

define <4 x i1> @scalar_work_6(i8 %x) {
  %ins = insertelement <4 x i8> <i8 1, i8 2, i8 3, i8 4>, i8 %x, i64 2
  %cmp = icmp eq <4 x i8> %ins, <i8 4, i8 3, i8 2, i8 1>
  ret <4 x i1> %cmp
}

define float @scalar_work_7(<2 x float> %fv) {
  %lane = extractelement <2 x float> %fv, i64 0
  %lane2 = extractelement <2 x float> %fv, i64 1
  %fadd = fadd nnan float %lane, %lane2
  ret float %fadd
}

define <4 x i8> @scalar_work_8(<4 x i8> %u, <4 x i8> %v) {
  %lane = extractelement <4 x i8> %u, i64 1
  %lane2 = extractelement <4 x i8> %v, i64 1
  %add = add i8 %lane, %lane2
  %ins = insertelement <4 x i8> %u, i8 %add, i64 1
  ret <4 x i8> %ins
}

define i8 @reductions_1(<4 x i1> %m) {
  %zext = zext <4 x i1> %m to <4 x i8>
  %add = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %zext)
  ret i8 %add
}

define i1 @reductions_2(<4 x i1> %m) {
  %or = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %m)
  ret i1 %or
}

define i1 @reductions_3(<4 x i8> %u, <4 x i8> %v) {
  %cmp = icmp eq <4 x i8> %u, %v
  %and = call i1 @llvm.vector.reduce.and.v4i1(<4 x i1> %cmp)
  ret i1 %and
}

define i8 @reductions_4(<4 x i1> %m) {
  %sext = sext <4 x i1> %m to <4 x i8>
  %xor = call i8 @llvm.vector.reduce.xor.v4i8(<4 x i8> %sext)
  ret i8 %xor
}

define i8 @reductions_5(<4 x i8> %u) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> poison, <4 x i32> <i32 3, i32 1, i32 2, i32 0>
  %umax = call i8 @llvm.vector.reduce.umax.v4i8(<4 x i8> %shuf)
  ret i8 %umax
}

define i8 @reductions_6(i8 %x) {
  %ins = insertelement <4 x i8> poison, i8 %x, i64 0
  %shuf = shufflevector <4 x i8> %ins, <4 x i8> poison, <4 x i32> zeroinitializer
  %add = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %shuf)
  ret i8 %add
}

define i1 @reductions_7(<4 x i8> %u, <4 x i8> %v) {
  %cmp = icmp ne <4 x i8> %u, %v
  %bitcast = bitcast <4 x i1> %cmp to i4
  %cmp2 = icmp eq i4 %bitcast, 0
  ret i1 %cmp2
}

define i8 @reductions_8(<4 x i8> %u, <4 x i8> %v) {
  %add = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %u)
  %add2 = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %v)
  %add3 = add i8 %add, %add2
  ret i8 %add3
}

define i16 @reductions_9(<4 x i8> %u) {
  %sext = sext <4 x i8> %u to <4 x i16>
  %smin = call i16 @llvm.vector.reduce.smin.v4i16(<4 x i16> %sext)
  ret i16 %smin
}

define i8 @reductions_10(<4 x i1> %m) {
  %zext = zext <4 x i1> %m to <4 x i8>
  %mul = call i8 @llvm.vector.reduce.mul.v4i8(<4 x i8> %zext)
  ret i8 %mul
}

define <4 x i1> @poison_lanes_1(<4 x i8> %u) {
  %cmp = icmp sgt <4 x i8> %u, <i8 -1, i8 poison, i8 -1, i8 -1>
  %xor = xor <4 x i1> %cmp, <i1 true, i1 true, i1 poison, i1 true>
  ret <4 x i1> %xor
}

define <4 x i8> @poison_lanes_2(<4 x i8> %u) {
  %shl = shl <4 x i8> %u, <i8 3, i8 3, i8 poison, i8 3>
  %lshr = lshr <4 x i8> %shl, <i8 3, i8 poison, i8 3, i8 3>
  ret <4 x i8> %lshr
}

define <4 x i8> @poison_lanes_3(<4 x i8> %u) {
  %cmp = icmp slt <4 x i8> %u, <i8 0, i8 0, i8 poison, i8 0>
  %sub = sub <4 x i8> <i8 0, i8 poison, i8 0, i8 0>, %u
  %sel = select <4 x i1> %cmp, <4 x i8> %sub, <4 x i8> %u
  ret <4 x i8> %sel
}

define <4 x i8> @poison_lanes_4(<4 x i8> %u) {
  %add = add <4 x i8> %u, <i8 -1, i8 poison, i8 -1, i8 -1>
  %and = and <4 x i8> %add, %u
  ret <4 x i8> %and
}

define <4 x i8> @poison_lanes_5(<4 x i8> %u) {
  %xor = xor <4 x i8> %u, <i8 -1, i8 -1, i8 poison, i8 -1>
  %umin = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %xor, <4 x i8> <i8 5, i8 poison, i8 5, i8 5>)
  ret <4 x i8> %umin
}

define <4 x i8> @poison_lanes_6(<4 x i8> %u) {
  %cmp = icmp eq <4 x i8> %u, <i8 1, i8 undef, i8 3, i8 4>
  %sel = select <4 x i1> %cmp, <4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> %u
  ret <4 x i8> %sel
}

define <4 x i1> @poison_lanes_7(<4 x i8> %u) {
  %and = and <4 x i8> %u, <i8 7, i8 poison, i8 7, i8 7>
  %cmp = icmp ult <4 x i8> %and, %u
  ret <4 x i1> %cmp
}

define <4 x i8> @poison_lanes_8(<4 x i8> %u) {
  %mul = mul nsw <4 x i8> %u, <i8 4, i8 poison, i8 4, i8 4>
  ret <4 x i8> %mul
}

define <4 x i8> @poison_lanes_9(<4 x i1> %m) {
  %sext = sext <4 x i1> %m to <4 x i8>
  %sel = select <4 x i1> %m, <4 x i8> <i8 1, i8 poison, i8 1, i8 1>, <4 x i8> %sext
  ret <4 x i8> %sel
}

define <4 x i8> @lane_by_lane_1(<4 x i8> %u, <4 x i8> %v) {
  %cmp = icmp eq <4 x i8> %u, %v
  %shuf = shufflevector <4 x i8> %u, <4 x i8> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  %sel = select <4 x i1> %cmp, <4 x i8> %shuf, <4 x i8> %v
  ret <4 x i8> %sel
}

define <4 x i8> @lane_by_lane_2(<4 x i8> %u, <4 x i8> %v) {
  %cmp = icmp eq <4 x i8> %u, zeroinitializer
  %bitcast = bitcast <4 x i8> %u to <2 x i16>
  %add = add <2 x i16> %bitcast, <i16 1, i16 1>
  %bitcast2 = bitcast <2 x i16> %add to <4 x i8>
  %sel = select <4 x i1> %cmp, <4 x i8> %bitcast2, <4 x i8> %v
  ret <4 x i8> %sel
}

define <4 x i8> @lane_by_lane_3(i1 %c, <4 x i8> %u, i8 %x) {
  %ins = insertelement <4 x i8> %u, i8 %x, i64 0
  %sel = select i1 %c, <4 x i8> %ins, <4 x i8> %u
  ret <4 x i8> %sel
}

define <4 x i8> @lane_by_lane_4(<4 x i1> %m, <4 x i8> %u, <4 x i8> %v) {
  %lane = extractelement <4 x i1> %m, i64 0
  %sel = select i1 %lane, <4 x i8> %u, <4 x i8> %v
  ret <4 x i8> %sel
}

define i8 @lane_by_lane_5(<4 x i8> %u, <4 x i8> %v, i8 %y) {
  %urem = urem <4 x i8> %u, %v
  %lane = extractelement <4 x i8> %urem, i8 %y
  ret i8 %lane
}

define i8 @lane_by_lane_6(<4 x i8> %u, i8 %x, i8 %y, i8 %z) {
  %ins = insertelement <4 x i8> %u, i8 %x, i64 0
  %ins2 = insertelement <4 x i8> %ins, i8 %y, i8 %z
  %lane = extractelement <4 x i8> %ins2, i64 0
  ret i8 %lane
}

define i8 @lane_by_lane_7(<4 x i8> %u, <4 x i8> %v) {
  %add = add nsw <4 x i8> %u, %v
  %freeze = freeze <4 x i8> %add
  %lane = extractelement <4 x i8> %freeze, i64 1
  ret i8 %lane
}

define float @lane_by_lane_8(<2 x float> %fv) {
  %fneg = fneg nnan <2 x float> %fv
  %lane = extractelement <2 x float> %fneg, i64 1
  ret float %lane
}

define i8 @lane_by_lane_9(<4 x i8> %u) {
  %umin = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %u, <4 x i8> <i8 1, i8 2, i8 poison, i8 4>)
  %lane = extractelement <4 x i8> %umin, i64 0
  ret i8 %lane
}

define <4 x i8> @lane_by_lane_10(<4 x i8> %u, <4 x i8> %v) {
  %udiv = udiv <4 x i8> %u, %v
  %shuf = shufflevector <4 x i8> %udiv, <4 x i8> poison, <4 x i32> <i32 0, i32 0, i32 poison, i32 poison>
  ret <4 x i8> %shuf
}

define <4 x i8> @lane_by_lane_11(<4 x i1> %m, <4 x i8> %u) {
  %sel = select <4 x i1> %m, <4 x i8> %u, <4 x i8> <i8 1, i8 2, i8 3, i8 4>
  %shuf = shufflevector <4 x i8> %sel, <4 x i8> poison, <4 x i32> <i32 0, i32 poison, i32 2, i32 poison>
  ret <4 x i8> %shuf
}

define <4 x i1> @lane_by_lane_12(<4 x i8> %u, <4 x i8> %v) {
  %cmp = icmp slt <4 x i8> %u, %v
  %cmp2 = icmp slt <4 x i8> %v, %u
  %shuf = shufflevector <4 x i1> %cmp, <4 x i1> %cmp2, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  ret <4 x i1> %shuf
}

define <4 x i8> @lane_by_lane_13(i8 %x) {
  %ins = insertelement <4 x i8> poison, i8 %x, i64 2
  %shuf = shufflevector <4 x i8> %ins, <4 x i8> poison, <4 x i32> <i32 2, i32 2, i32 poison, i32 2>
  ret <4 x i8> %shuf
}

define <4 x i8> @lane_by_lane_14(i8 %x) {
  %ins = insertelement <4 x i8> poison, i8 %x, i64 1
  %freeze = freeze <4 x i8> %ins
  ret <4 x i8> %freeze
}

define i32 @lane_by_lane_15(<4 x i8> %u) {
  %and = and <4 x i8> %u, <i8 -1, i8 0, i8 -1, i8 0>
  %bitcast = bitcast <4 x i8> %and to i32
  ret i32 %bitcast
}

define <4 x i8> @lane_by_lane_16(i8 %x, i8 %y) {
  %zext = zext i8 %x to i32
  %zext2 = zext i8 %y to i32
  %shl = shl i32 %zext2, 8
  %or = or i32 %zext, %shl
  %bitcast = bitcast i32 %or to <4 x i8>
  ret <4 x i8> %bitcast
}

define <2 x i16> @lane_by_lane_17(<4 x i1> %m, <4 x i8> %u, <4 x i8> %v) {
  %sel = select <4 x i1> %m, <4 x i8> %u, <4 x i8> %v
  %bitcast = bitcast <4 x i8> %sel to <2 x i16>
  ret <2 x i16> %bitcast
}

define i16 @lane_by_lane_18(<4 x i8> %u) {
  %shuf = shufflevector <4 x i8> %u, <4 x i8> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  %bitcast = bitcast <4 x i8> %shuf to i32
  %trunc = trunc i32 %bitcast to i16
  ret i16 %trunc
}

define i1 @lane_by_lane_19(i8 %x) {
  %ins = insertelement <4 x i8> poison, i8 %x, i64 0
  %shuf = shufflevector <4 x i8> %ins, <4 x i8> poison, <4 x i32> zeroinitializer
  %bitcast = bitcast <4 x i8> %shuf to i32
  %cmp = icmp eq i32 %bitcast, 0
  ret i1 %cmp
}

define i32 @lane_by_lane_20(<4 x i1> %m) {
  %zext = zext <4 x i1> %m to <4 x i8>
  %bitcast = bitcast <4 x i8> %zext to i32
  %lshr = lshr i32 %bitcast, 24
  ret i32 %lshr
}

define <4 x i8> @lane_by_lane_21(<4 x i8> %u) {
  %sdiv = sdiv <4 x i8> %u, <i8 1, i8 -1, i8 2, i8 -128>
  ret <4 x i8> %sdiv
}

define <4 x i8> @lane_by_lane_22(<4 x i8> %u) {
  %shl = shl <4 x i8> %u, <i8 1, i8 8, i8 2, i8 3>
  ret <4 x i8> %shl
}

define <4 x i8> @lane_by_lane_23(<4 x i8> %u, <4 x i8> %v) {
  %fshl = call <4 x i8> @llvm.fshl.v4i8(<4 x i8> %u, <4 x i8> %v, <4 x i8> <i8 1, i8 9, i8 poison, i8 0>)
  ret <4 x i8> %fshl
}

define <4 x i8> @lane_by_lane_24(<4 x i8> %u) {
  %uadd = call <4 x i8> @llvm.uadd.sat.v4i8(<4 x i8> %u, <4 x i8> <i8 0, i8 -1, i8 poison, i8 3>)
  ret <4 x i8> %uadd
}

define <4 x i8> @lane_by_lane_25(<4 x i8> %u) {
  %sub = sub nsw <4 x i8> <i8 0, i8 0, i8 poison, i8 0>, %u
  %abs = call <4 x i8> @llvm.abs.v4i8(<4 x i8> %sub, i1 false)
  ret <4 x i8> %abs
}

define <4 x i1> @lane_by_lane_26(<4 x i8> %u) {
  %zext = zext <4 x i8> %u to <4 x i16>
  %cmp = icmp ult <4 x i16> %zext, <i16 256, i16 3, i16 poison, i16 0>
  ret <4 x i1> %cmp
}

declare <4 x i8> @llvm.abs.v4i8(<4 x i8>, i1)
declare <4 x i8> @llvm.fshl.v4i8(<4 x i8>, <4 x i8>, <4 x i8>)
declare <4 x i8> @llvm.smax.v4i8(<4 x i8>, <4 x i8>)
declare <4 x i8> @llvm.uadd.sat.v4i8(<4 x i8>, <4 x i8>)
declare <4 x i8> @llvm.umin.v4i8(<4 x i8>, <4 x i8>)
declare i8 @llvm.vector.reduce.add.v4i8(<4 x i8>)
declare i1 @llvm.vector.reduce.and.v4i1(<4 x i1>)
declare i8 @llvm.vector.reduce.mul.v4i8(<4 x i8>)
declare i1 @llvm.vector.reduce.or.v4i1(<4 x i1>)
declare i16 @llvm.vector.reduce.smin.v4i16(<4 x i16>)
declare i8 @llvm.vector.reduce.umax.v4i8(<4 x i8>)
declare i8 @llvm.vector.reduce.xor.v4i8(<4 x i8>)
