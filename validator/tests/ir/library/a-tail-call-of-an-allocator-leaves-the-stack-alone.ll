; The pool is a slot.
; EXPECT @f: incorrect

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare noalias ptr @pool(ptr, i64) allockind("alloc,uninitialized") allocsize(1) "alloc-family"="pool"
define void @f() {
  %c = alloca i64
  store i64 1, ptr %c
  %p =  call ptr @pool(ptr %c, i64 8)
  ret void
}

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare noalias ptr @pool(ptr, i64) allockind("alloc,uninitialized") allocsize(1) "alloc-family"="pool"
define void @f() {
  %c = alloca i64
  store i64 1, ptr %c
  %p = tail call ptr @pool(ptr %c, i64 8)
  ret void
}
