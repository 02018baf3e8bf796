; Fast math flags.

; EXPECT: correct
define half @src1(half noundef %x) {
  %r = fneg nnan half %x
  ret half %r
}

; EXPECT: correct
define half @tgt1(half noundef %x) {
  %r = fneg half %x
  ret half %r
}

; EXPECT: correct
define half @src2(half noundef %x) {
  %r = fneg half %x
  ret half %r
}

; EXPECT: incorrect
define half @tgt2a(half noundef %x) {
  %r = fneg nnan half %x
  ret half %r
}

; EXPECT: incorrect
define half @tgt2b(half noundef %x) {
  %r = fneg ninf half %x
  ret half %r
}

; EXPECT: incorrect
define half @tgt2c(half noundef %x) {
  %r = fneg nsz half %x
  ret half %r
}

; EXPECT: correct
define half @src3(half noundef %x) {
  %r = fneg ninf half %x
  ret half %r
}

; EXPECT: correct
define half @tgt3(half noundef %x) {
  %r = fneg half %x
  ret half %r
}

; EXPECT: correct
define half @src4(half noundef %x) {
  %r = fneg nsz half %x
  ret half %r
}

; EXPECT: correct
define half @tgt4(half noundef %x) {
  %r = fneg half %x
  ret half %r
}

; EXPECT: correct
define half @src5(half noundef %x) {
  %r = fadd nsz half %x, 0.0
  ret half %r
}

; EXPECT: correct
define half @tgt5(half noundef %x) {
  ret half %x
}

; EXPECT: correct
define i1 @src6(half %x) {
  %r = fcmp nnan ord half %x, 0.0
  ret i1 %r
}

; EXPECT: correct
define i1 @tgt6(half %x) {
  ret i1 true
}

; EXPECT: correct
define i1 @src7(half %x) {
  %r = fcmp ninf ord half %x, 0.0
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt7(half %x) {
  ret i1 true
}
