target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global i16 -3891, align 16
@g2 = external global [1 x i16], align 8

declare void @use.p0(ptr captures(none))

define i1 @f(i8 noundef %a0, ptr noundef align 8 %a1, i32 noundef %a2, i16 noundef %a3) {
entry:
  %0 = sext i8 %a0 to i64
  %1 = getelementptr i16, ptr @g0, i64 %0
  %v22 = getelementptr i8, ptr %1, i64 8
  call void @use.p0(ptr %v22)
  %v3 = icmp eq ptr %a1, %v22
  %v4 = add nuw i32 %a2, 3
  %idxprom = sext i32 %v4 to i64
  %v5 = getelementptr i8, ptr %a1, i64 %idxprom
  %2 = sext i16 %a3 to i64
  %3 = getelementptr i8, ptr %v5, i64 %2
  %v84 = getelementptr i8, ptr %3, i64 2
  %v9 = icmp uge ptr %v84, @g2
  %v10 = xor i1 %v9, true
  %v11 = or disjoint i1 %v3, %v10
  ret i1 %v11
}
; Written by gepard (a22a79fd)
