; @g calls it with one argument.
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

define internal i32 @cb(i32 %y, i32 %x) {
  ret i32 %x
}

define void @f() {
  call void @g(ptr @cb)
  ret void
}
