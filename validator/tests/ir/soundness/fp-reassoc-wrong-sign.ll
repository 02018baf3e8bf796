; No reassociation turns a sum into a difference.

define float @src(float noundef %x, float noundef %y)  {
  %r = fadd reassoc float %x, %y
  ret float %r
}

; EXPECT: incorrect
define float @tgt(float noundef %x, float noundef %y)  {
  %r = fsub reassoc float %x, %y
  ret float %r
}
