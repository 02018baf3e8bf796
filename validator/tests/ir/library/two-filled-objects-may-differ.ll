; Nothing is known of what the allocator puts there.
; EXPECT @f: unknown allocator-effects

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare noalias nonnull ptr @al(i64) nounwind willreturn memory(inaccessiblemem: readwrite) allockind("alloc") allocsize(0) "alloc-family"="al"
@A = global ptr null
@B = global ptr null
define i8 @f() {
  %u = call ptr @al(i64 1)
  %p = call ptr @al(i64 1)
  %q = call ptr @al(i64 1)
  store ptr %p, ptr @A
  store ptr %q, ptr @B
  %x = load i8, ptr %p
  ret i8 %x
}

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare noalias nonnull ptr @al(i64) nounwind willreturn memory(inaccessiblemem: readwrite) allockind("alloc") allocsize(0) "alloc-family"="al"
@A = global ptr null
@B = global ptr null
define i8 @f() {
  %p = call ptr @al(i64 1)
  %q = call ptr @al(i64 1)
  store ptr %p, ptr @A
  store ptr %q, ptr @B
  %x = load i8, ptr %q
  ret i8 %x
}
