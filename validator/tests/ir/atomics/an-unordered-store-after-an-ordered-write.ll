; It may overwrite what another thread added.
; EXPECT @f: incorrect

define void @f(ptr %p) {
  %o = atomicrmw add ptr %p, i32 1 monotonic
 
  ret void
}

; TARGET

define void @f(ptr %p) {
  %o = atomicrmw add ptr %p, i32 1 monotonic
  %n = add i32 %o, 1
  store atomic i32 %n, ptr %p unordered, align 4
  ret void
}
