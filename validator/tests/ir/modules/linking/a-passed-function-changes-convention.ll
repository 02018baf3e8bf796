; @g calls it by the C convention.
; EXPECT @cb: incorrect
; EXPECT @f: correct

declare void @g(ptr)

define internal i32 @cb(i32 %x) {
  ret i32 %x
}

define void @f() {
  call void @g(ptr @cb)
  ret void
}

; TARGET

declare void @g(ptr)

define internal fastcc i32 @cb(i32 %x) {
  ret i32 %x
}

define void @f() {
  call void @g(ptr @cb)
  ret void
}
