; Each poison flag may be dropped but not added.

; EXPECT: correct
define i5 @src1(i5 %x, i5 %y) {
  %r = add nsw i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @tgt1(i5 %x, i5 %y) {
  %r = add  i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src2(i5 %x, i5 %y) {
  %r = add  i5 %x, %y
  ret i5 %r
}

; EXPECT: incorrect
define i5 @tgt2a(i5 %x, i5 %y) {
  %r = add nsw i5 %x, %y
  ret i5 %r
}

; EXPECT: incorrect
define i5 @tgt2b(i5 %x, i5 %y) {
  %r = add nuw i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src3(i5 %x, i5 %y) {
  %r = add nuw i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @tgt3(i5 %x, i5 %y) {
  %r = add  i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src4(i5 %x, i5 %y) {
  %r = sub nsw i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @tgt4(i5 %x, i5 %y) {
  %r = sub  i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src5(i5 %x, i5 %y) {
  %r = sub  i5 %x, %y
  ret i5 %r
}

; EXPECT: incorrect
define i5 @tgt5a(i5 %x, i5 %y) {
  %r = sub nsw i5 %x, %y
  ret i5 %r
}

; EXPECT: incorrect
define i5 @tgt5b(i5 %x, i5 %y) {
  %r = sub nuw i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src6(i5 %x, i5 %y) {
  %r = sub nuw i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @tgt6(i5 %x, i5 %y) {
  %r = sub  i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src7(i5 %x, i5 %y) {
  %r = mul nsw i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @tgt7(i5 %x, i5 %y) {
  %r = mul  i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src8(i5 %x, i5 %y) {
  %r = mul  i5 %x, %y
  ret i5 %r
}

; EXPECT: incorrect
define i5 @tgt8a(i5 %x, i5 %y) {
  %r = mul nsw i5 %x, %y
  ret i5 %r
}

; EXPECT: incorrect
define i5 @tgt8b(i5 %x, i5 %y) {
  %r = mul nuw i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src9(i5 %x, i5 %y) {
  %r = mul nuw i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @tgt9(i5 %x, i5 %y) {
  %r = mul  i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src10(i5 %x, i5 %y) {
  %r = shl nsw i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @tgt10(i5 %x, i5 %y) {
  %r = shl  i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src11(i5 %x, i5 %y) {
  %r = shl  i5 %x, %y
  ret i5 %r
}

; EXPECT: incorrect
define i5 @tgt11a(i5 %x, i5 %y) {
  %r = shl nsw i5 %x, %y
  ret i5 %r
}

; EXPECT: incorrect
define i5 @tgt11b(i5 %x, i5 %y) {
  %r = shl nuw i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src12(i5 %x, i5 %y) {
  %r = shl nuw i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @tgt12(i5 %x, i5 %y) {
  %r = shl  i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src13(i5 %x, i5 %y) {
  %r = lshr exact i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @tgt13(i5 %x, i5 %y) {
  %r = lshr  i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src14(i5 %x, i5 %y) {
  %r = lshr  i5 %x, %y
  ret i5 %r
}

; EXPECT: incorrect
define i5 @tgt14(i5 %x, i5 %y) {
  %r = lshr exact i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src15(i5 %x, i5 %y) {
  %r = ashr exact i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @tgt15(i5 %x, i5 %y) {
  %r = ashr  i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src16(i5 %x, i5 %y) {
  %r = ashr  i5 %x, %y
  ret i5 %r
}

; EXPECT: incorrect
define i5 @tgt16(i5 %x, i5 %y) {
  %r = ashr exact i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src17(i5 %x, i5 %y) {
  %r = udiv exact i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @tgt17(i5 %x, i5 %y) {
  %r = udiv  i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src18(i5 %x, i5 %y) {
  %r = udiv  i5 %x, %y
  ret i5 %r
}

; EXPECT: incorrect
define i5 @tgt18(i5 %x, i5 %y) {
  %r = udiv exact i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src19(i5 %x, i5 %y) {
  %r = sdiv exact i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @tgt19(i5 %x, i5 %y) {
  %r = sdiv  i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src20(i5 %x, i5 %y) {
  %r = sdiv  i5 %x, %y
  ret i5 %r
}

; EXPECT: incorrect
define i5 @tgt20(i5 %x, i5 %y) {
  %r = sdiv exact i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src21(i5 %x, i5 %y) {
  %r = or disjoint i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @tgt21(i5 %x, i5 %y) {
  %r = or  i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i5 @src22(i5 %x, i5 %y) {
  %r = or  i5 %x, %y
  ret i5 %r
}

; EXPECT: incorrect
define i5 @tgt22(i5 %x, i5 %y) {
  %r = or disjoint i5 %x, %y
  ret i5 %r
}

; EXPECT: correct
define i3 @src23(i5 %x) {
  %r = trunc nuw i5 %x to i3
  ret i3 %r
}

; EXPECT: correct
define i3 @tgt23(i5 %x) {
  %r = trunc  i5 %x to i3
  ret i3 %r
}

; EXPECT: correct
define i3 @src24(i5 %x) {
  %r = trunc  i5 %x to i3
  ret i3 %r
}

; EXPECT: incorrect
define i3 @tgt24a(i5 %x) {
  %r = trunc nuw i5 %x to i3
  ret i3 %r
}

; EXPECT: incorrect
define i3 @tgt24b(i5 %x) {
  %r = trunc nsw i5 %x to i3
  ret i3 %r
}

; EXPECT: correct
define i3 @src25(i5 %x) {
  %r = trunc nsw i5 %x to i3
  ret i3 %r
}

; EXPECT: correct
define i3 @tgt25(i5 %x) {
  %r = trunc  i5 %x to i3
  ret i3 %r
}

; EXPECT: correct
define i9 @src26(i5 %x) {
  %r = zext nneg i5 %x to i9
  ret i9 %r
}

; EXPECT: correct
define i9 @tgt26(i5 %x) {
  %r = zext  i5 %x to i9
  ret i9 %r
}

; EXPECT: correct
define i9 @src27(i5 %x) {
  %r = zext  i5 %x to i9
  ret i9 %r
}

; EXPECT: incorrect
define i9 @tgt27(i5 %x) {
  %r = zext nneg i5 %x to i9
  ret i9 %r
}

; EXPECT: correct
define half @src28(i5 %x) {
  %r = uitofp nneg i5 %x to half
  ret half %r
}

; EXPECT: correct
define half @tgt28(i5 %x) {
  %r = uitofp  i5 %x to half
  ret half %r
}

; EXPECT: correct
define half @src29(i5 %x) {
  %r = uitofp  i5 %x to half
  ret half %r
}

; EXPECT: incorrect
define half @tgt29(i5 %x) {
  %r = uitofp nneg i5 %x to half
  ret half %r
}

; EXPECT: correct
define i1 @src30(i5 %x, i5 %y) {
  %r = icmp samesign ult i5 %x, %y
  ret i1 %r
}

; EXPECT: correct
define i1 @tgt30(i5 %x, i5 %y) {
  %r = icmp ult i5 %x, %y
  ret i1 %r
}

; EXPECT: correct
define i1 @src31(i5 %x, i5 %y) {
  %r = icmp ult i5 %x, %y
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt31(i5 %x, i5 %y) {
  %r = icmp samesign ult i5 %x, %y
  ret i1 %r
}
