; The second load does not give what the first did.
; EXPECT @f: unknown unchecked-metadata

define i32 @f(ptr noundef %p) {
  %a = load i32, ptr %p, !invariant.group !{}
  %n = add i32 %a, 1
  store i32 %n, ptr %p
  %b = load i32, ptr %p
  ret i32 %b
}

; TARGET

define i32 @f(ptr noundef %p) {
  %a = load i32, ptr %p, !invariant.group !{}
  %n = add i32 %a, 1
  store i32 %n, ptr %p
  %b = load i32, ptr %p, !invariant.group !{}
  ret i32 %b
}
