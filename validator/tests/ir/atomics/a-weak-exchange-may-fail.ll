; A weak exchange may fail.

; EXPECT: correct
define i8 @src1() {
  %p = alloca i8
  store i8 1, ptr %p
  %x = cmpxchg weak ptr %p, i8 1, i8 2 seq_cst seq_cst
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1() {
  %p = alloca i8
  store i8 1, ptr %p
  %x = cmpxchg  ptr %p, i8 1, i8 2 seq_cst seq_cst
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @src2() {
  %p = alloca i8
  store i8 1, ptr %p
  %x = cmpxchg  ptr %p, i8 1, i8 2 seq_cst seq_cst
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2a() {
  %p = alloca i8
  store i8 1, ptr %p
  %x = cmpxchg weak ptr %p, i8 1, i8 2 seq_cst seq_cst
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt2b() {
  ret i8 2
}
