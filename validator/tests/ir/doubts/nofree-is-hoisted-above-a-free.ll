; What follows an unchecked promise has to stay too.
; EXPECT @f: unknown

declare void @free(ptr)

define ptr @f(i64 noundef %x, ptr noundef %q) {
  call void @free(ptr %q)
  %p = inttoptr i64 %x to ptr, !nofree !0
  ret ptr %p
}

!0 = !{}

; TARGET

declare void @free(ptr)

define ptr @f(i64 noundef %x, ptr noundef %q) {
  %p = inttoptr i64 %x to ptr, !nofree !0
  call void @free(ptr %q)
  ret ptr %p
}

!0 = !{}
