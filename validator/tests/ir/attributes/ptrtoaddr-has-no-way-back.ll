; Nothing has exposed the object.
; EXPECT @f: unknown leaked-address

define ptr @f(ptr noundef %p) {
  ret ptr %p
}

; TARGET

define ptr @f(ptr noundef %p) {
  %i = ptrtoaddr ptr %p to i64
  %q = inttoptr i64 %i to ptr
  ret ptr %q
}
