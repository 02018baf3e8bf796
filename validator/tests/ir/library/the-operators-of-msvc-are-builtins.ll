; instcombine removes the pair.
; EXPECT @f: unknown library-call

target datalayout = "e-m:w-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-windows-msvc"
declare noundef nonnull ptr @"??2@YAPEAX_K@Z"(i64 noundef) nobuiltin allocsize(0)
declare void @"??3@YAXPEAX@Z"(ptr noundef) nobuiltin nounwind
define void @f() {
  %p = call noalias noundef nonnull ptr @"??2@YAPEAX_K@Z"(i64 noundef 4) builtin allocsize(0)
  store i32 1, ptr %p
  call void @"??3@YAXPEAX@Z"(ptr noundef %p) builtin nounwind
  ret void
}

; TARGET

target datalayout = "e-m:w-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-windows-msvc"

declare noundef nonnull ptr @"??2@YAPEAX_K@Z"(i64 noundef) #0

declare void @"??3@YAXPEAX@Z"(ptr noundef) #1

define void @f() {
  ret void
}

attributes #0 = { nobuiltin allocsize(0) }
attributes #1 = { nobuiltin nounwind }
