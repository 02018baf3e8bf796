target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f(ptr noundef %a0, i64 noundef %a1, i8 noundef %a2, i8 noundef %a3) {
entry:
  %v0 = getelementptr inbounds nuw { i32, i8 }, ptr %a0, i64 %a1, i32 0
  %v1 = ptrtoint ptr %a0 to i8
  %v2 = sub nsw i8 %a2, %v1
  %0 = sext i8 %v2 to i16
  %1 = sext i16 %0 to i64
  %2 = getelementptr i16, ptr %v0, i64 %1
  %v6 = ptrtoint ptr %a0 to i64
  %3 = getelementptr i8, ptr %2, i64 %v6
  %v84 = getelementptr i8, ptr %3, i64 8
  %v9 = ptrtoint ptr %v84 to i64
  %v10 = trunc i64 %v9 to i8
  %v11 = icmp ne i8 %v10, %a3
  ret i1 %v11
}
; Written by gepard (b4811385)
