; Only the call site says so.
; EXPECT @f: unknown

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define internal i32 @g(ptr %p) {
  ret i32 0
}
@S = external global i32
define i32 @f() {
  %r = call i32 @g(ptr  dereferenceable(4) @S)
  ret i32 %r
}

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define internal i32 @g(ptr %p) {
  ret i32 0
}
@S = external global i32
define i32 @f() {
  %r = call i32 @g(ptr writable dereferenceable(4) @S)
  ret i32 %r
}
