; Each layout belongs to its object.
; EXPECT @f: incorrect

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare void @peek(ptr captures(none)) nofree nosync nounwind
define void @f() {
  %p = call ptr @__rust_alloc(i64 8, i64 8)
  %q = call ptr @__rust_alloc(i64 32, i64 8)
  call void @peek(ptr %p)
  call void @peek(ptr %q)
  call void @__rust_dealloc(ptr %p, i64 8, i64 8)
  call void @__rust_dealloc(ptr %q, i64 32, i64 8)
  ret void
}
declare noalias ptr @__rust_alloc(i64, i64 allocalign) nounwind allockind("alloc,uninitialized,aligned") allocsize(0) "alloc-family"="__rust_alloc"
declare void @__rust_dealloc(ptr allocptr captures(none), i64, i64) nounwind allockind("free") "alloc-family"="__rust_alloc"

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare void @peek(ptr captures(none)) nofree nosync nounwind
define void @f() {
  %p = call ptr @__rust_alloc(i64 8, i64 8)
  %q = call ptr @__rust_alloc(i64 32, i64 8)
  call void @peek(ptr %p)
  call void @peek(ptr %q)
  call void @__rust_dealloc(ptr %q, i64 8, i64 8)
  call void @__rust_dealloc(ptr %p, i64 32, i64 8)
  ret void
}
declare noalias ptr @__rust_alloc(i64, i64 allocalign) nounwind allockind("alloc,uninitialized,aligned") allocsize(0) "alloc-family"="__rust_alloc"
declare void @__rust_dealloc(ptr allocptr captures(none), i64, i64) nounwind allockind("free") "alloc-family"="__rust_alloc"
