; Each run of a `freeze` has its own choice.
; EXPECT @f: incorrect

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define internal i32 @a() {
  %x = freeze i32 poison
  ret i32 %x
}
define internal i32 @b() {
  ret i32 1
}
define i32 @f(i1 noundef %c) {
  %p = select i1 %c, ptr @a, ptr @b
  %x = call i32 %p() nounwind willreturn memory(none)
  %d = sub i32 %x, %x
  ret i32 %d
}

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define internal i32 @a() {
  %x = freeze i32 poison
  ret i32 %x
}
define internal i32 @b() {
  ret i32 1
}
define i32 @f(i1 noundef %c) {
  %p = select i1 %c, ptr @a, ptr @b
  %x = call i32 %p() nounwind willreturn memory(none)
  %y = call i32 %p() nounwind willreturn memory(none)
  %d = sub i32 %x, %y
  ret i32 %d
}
