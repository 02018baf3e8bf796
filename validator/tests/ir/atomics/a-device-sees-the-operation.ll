; A volatile atomicrmw may be to a register at null.
; EXPECT @f: incorrect

define i32 @f(ptr %p, ptr %q, i32 %n) {
entry:
  %r = atomicrmw volatile add ptr null, i32 1 seq_cst
  ret i32 %r
}

; TARGET
define i32 @f(ptr %p, ptr %q, i32 %n) {
entry:
  %r = atomicrmw volatile sub ptr null, i32 1 seq_cst
  ret i32 %r
}
