; Without it, `vscale` may be any positive number.
; EXPECT @f: bounded vscale

define i32 @f(i32 %x)  {
  ret i32 %x
}

; TARGET

define i32 @f(i32 %x) vscale_range(1,0) {
  ret i32 %x
}
