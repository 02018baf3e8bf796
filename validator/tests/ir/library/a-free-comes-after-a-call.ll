; No callee can use what the source has freed.
; EXPECT @f: unknown later-free

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %p, i64 %n) {
  %q = call ptr @realloc(ptr %p, i64 %n)
  call void @ext()
  call void @free(ptr %q)
  ret void
}
declare void @free(ptr)
declare ptr @realloc(ptr,i64)
declare void @ext()

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p, i64 %n) {
  call void @ext()
  call void @free(ptr %p)
  ret void
}

declare void @free(ptr allocptr noundef captures(none)) #0

declare noalias noundef ptr @realloc(ptr allocptr captures(none), i64 noundef) #1

declare void @ext()

attributes #0 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc" }
attributes #1 = { mustprogress nounwind willreturn allockind("realloc") allocsize(1) memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc" }
