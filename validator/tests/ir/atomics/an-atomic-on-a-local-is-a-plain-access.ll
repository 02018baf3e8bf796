; An atomic on a local is a plain access.

define i8 @src1() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw xchg ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1() {
  ret i8 -2
}

define i8 @src2() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw add ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt2() {
  ret i8 3
}

define i8 @src3() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw sub ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt3() {
  ret i8 -3
}

define i8 @src4() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw and ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt4() {
  ret i8 -4
}

define i8 @src5() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw nand ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt5() {
  ret i8 -7
}

define i8 @src6() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw or ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt6() {
  ret i8 2
}

define i8 @src7() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw xor ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt7() {
  ret i8 1
}

define i8 @src8() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw max ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt8() {
  ret i8 0
}

define i8 @src9() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw min ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt9() {
  ret i8 -2
}

define i8 @src10() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw umax ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt10() {
  ret i8 0
}

define i8 @src11() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw umin ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt11() {
  ret i8 -2
}

define i8 @src12() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw uinc_wrap ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt12() {
  ret i8 -5
}

define i8 @src13() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw udec_wrap ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt13() {
  ret i8 -2
}

define i8 @src14() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw usub_cond ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt14() {
  ret i8 -3
}

define i8 @src15() {
  %p = alloca i8
  store i8 5, ptr %p
  %old = atomicrmw usub_sat ptr %p, i8 3 seq_cst
  %new = load i8, ptr %p
  %r = sub i8 %new, %old
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt15() {
  ret i8 -3
}
