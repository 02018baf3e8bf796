; Each size belongs to its object.
; EXPECT @f: incorrect

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr noundef nonnull %p, ptr noundef nonnull %q) {
  call void @_ZdlPvm(ptr %p, i64 8)
  call void @_ZdlPvm(ptr %q, i64 16)
  ret void
}
declare void @_ZdlPvm(ptr,i64)

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr noundef nonnull %p, ptr noundef nonnull %q) {
  call void @_ZdlPvm(ptr %p, i64 16)
  call void @_ZdlPvm(ptr %q, i64 8)
  ret void
}
declare void @_ZdlPvm(ptr,i64)
