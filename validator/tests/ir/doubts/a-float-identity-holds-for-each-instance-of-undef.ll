; A float identity holds for each instance of undef.

declare void @use(half)

define half @src1(half %x) {
  %y = fadd half %x, -0.0
  call void @use(half %y)
  ret half %y
}

; EXPECT: correct
define half @tgt1(half %x) {
  call void @use(half %x)
  ret half %x
}

define half @src2(half %x) {
  %y = fmul half 1.0, %x
  call void @use(half %y)
  ret half %y
}

; EXPECT: correct
define half @tgt2(half %x) {
  call void @use(half %x)
  ret half %x
}

define half @src3(half %x) {
  %y = select nsz i1 true, half %x, half 0.0
  call void @use(half %y)
  ret half %y
}

; EXPECT: correct
define half @tgt3(half %x) {
  call void @use(half %x)
  ret half %x
}

define half @src4(half %x) {
  %y = fadd half %x, 0.0
  call void @use(half %y)
  ret half %y
}

; EXPECT: incorrect
define half @tgt4(half %x) {
  call void @use(half %x)
  ret half %x
}
