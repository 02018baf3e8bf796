; `delete` is told the old one.
; EXPECT @f: incorrect

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @f(i1 noundef %c) {
  %a = select i1 %c, i64 64, i64 128
  %b = select i1 %c, i64 256, i64 512
  %p = call ptr @_ZnwmSt11align_val_t(i64 512, i64 %a)
  call void @use(ptr nofree captures(none) %p) nofree
  call void @_ZdlPvSt11align_val_t(ptr %p, i64 %a)
  ret void
}
declare ptr @_ZnwmSt11align_val_t(i64,i64)
declare void @_ZdlPvSt11align_val_t(ptr,i64)
declare void @use(ptr)

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @f(i1 noundef %c) {
  %a = select i1 %c, i64 64, i64 128
  %b = select i1 %c, i64 256, i64 512
  %p = call ptr @_ZnwmSt11align_val_t(i64 512, i64 %b)
  call void @use(ptr nofree captures(none) %p) nofree
  call void @_ZdlPvSt11align_val_t(ptr %p, i64 %a)
  ret void
}
declare ptr @_ZnwmSt11align_val_t(i64,i64)
declare void @_ZdlPvSt11align_val_t(ptr,i64)
declare void @use(ptr)
