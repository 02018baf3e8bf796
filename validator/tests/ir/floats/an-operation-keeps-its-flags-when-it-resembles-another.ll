; An operation that may be rewritten is simplified into the likeness of one that may not.

define float @src(float %x, i1 %c) {
  %same = select i1 %c, float %x, float %x
  %loose = fmul afn float %x, %same
  %exact = fmul float %x, %x
  %r = fsub float %exact, %loose
  ret float %r
}

; EXPECT: correct | unknown
define float @tgt(float %x, i1 %c) {
  %loose = fmul afn float %x, %x
  %exact = fmul float %x, %x
  %r = fsub float %exact, %loose
  ret float %r
}

define float @src2(float %x, float %y, ptr %p) {
  %loose = fmul afn float %x, %x
  store float %loose, ptr %p
  %exact = fmul float %x, %y
  ret float %exact
}

; EXPECT: incorrect ub
define float @tgt2(float %x, float %y, ptr %p) {
  %loose = fmul afn float %x, %x
  store float %loose, ptr %p
  %exact = fmul afn float %x, %y
  ret float %exact
}
