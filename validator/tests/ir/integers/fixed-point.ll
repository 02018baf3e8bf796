define i8 @src_whole(i8 %x, i8 %y) {
  %r = call i8 @llvm.smul.fix.i8(i8 %x, i8 %y, i32 0)
  ret i8 %r
}

; EXPECT: correct
define i8 @product(i8 %x, i8 %y) {
  %r = mul nsw i8 %x, %y
  ret i8 %r
}

; EXPECT: incorrect
define i8 @unsigned_product(i8 %x, i8 %y) {
  %r = mul nuw i8 %x, %y
  ret i8 %r
}

define i8 @src_wrapping(i8 %x, i8 %y) {
  %r = mul i8 %x, %y
  ret i8 %r
}

; EXPECT: incorrect
define i8 @overflow_is_ub(i8 %x, i8 %y) {
  %r = call i8 @llvm.umul.fix.i8(i8 %x, i8 %y, i32 0)
  ret i8 %r
}

define i8 @src_inexact(i8 %x, i8 %y) {
  %r = call i8 @llvm.smul.fix.i8(i8 3, i8 -3, i32 1)
  ret i8 %r
}

; EXPECT: correct
define i8 @down(i8 %x, i8 %y) {
  ret i8 -5
}

; EXPECT: correct
define i8 @up(i8 %x, i8 %y) {
  ret i8 -4
}

; EXPECT: incorrect
define i8 @too_far(i8 %x, i8 %y) {
  ret i8 -3
}

define i8 @src_rounded(i8 %x, i8 %y) {
  ret i8 -5
}

; EXPECT: incorrect
define i8 @either_way(i8 %x, i8 %y) {
  %r = call i8 @llvm.smul.fix.i8(i8 3, i8 -3, i32 1)
  ret i8 %r
}

define i8 @src_quotient(i8 %x, i8 %y) {
  %r = call i8 @llvm.sdiv.fix.i8(i8 3, i8 -4, i32 1)
  ret i8 %r
}

; EXPECT: correct
define i8 @below(i8 %x, i8 %y) {
  ret i8 -2
}

; EXPECT: correct
define i8 @above(i8 %x, i8 %y) {
  ret i8 -1
}

; EXPECT: incorrect
define i8 @zero(i8 %x, i8 %y) {
  ret i8 0
}

define i8 @src_saturated(i8 %x, i8 %y) {
  %r = call i8 @llvm.udiv.fix.sat.i8(i8 200, i8 1, i32 4)
  ret i8 %r
}

; EXPECT: correct
define i8 @greatest(i8 %x, i8 %y) {
  ret i8 255
}

; EXPECT: incorrect
define i8 @greatest_signed(i8 %x, i8 %y) {
  ret i8 127
}

define i8 @src_half(i8 %x, i8 %y) {
  %r = call i8 @llvm.umul.fix.sat.i8(i8 %x, i8 8, i32 4)
  ret i8 %r
}

; EXPECT no-undef: correct
define i8 @commuted(i8 %x, i8 %y) {
  %r = call i8 @llvm.umul.fix.sat.i8(i8 8, i8 %x, i32 4)
  ret i8 %r
}

; EXPECT: correct
define i8 @shifted(i8 %x, i8 %y) {
  %r = lshr i8 %x, 1
  ret i8 %r
}
