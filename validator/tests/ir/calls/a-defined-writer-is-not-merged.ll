; Each call makes a volatile store.
; EXPECT @f: incorrect

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define internal void @h() nounwind nofree memory(write) {
  store volatile i32 1, ptr @G
  ret void
}
define void @f() {
  call void @h()
  call void @h()
  ret void
}
@G = global i32 0

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define internal void @h() nounwind nofree memory(write) {
  store volatile i32 1, ptr @G
  ret void
}
define void @f() {
  call void @h()
  ret void
}
@G = global i32 0
