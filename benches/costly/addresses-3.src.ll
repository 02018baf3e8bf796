; passes: separate-const-offset-from-gep
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global i16 -3891, align 16

declare void @use.p0(ptr captures(none))

@g2 = external global [1 x i16], align 8

define i1 @f(i8 noundef %a0, ptr noundef align 8 %a1, i32 noundef %a2, i16 noundef %a3) {
entry:
  %v0 = add i8 %a0, 4
  %v1 = sext i8 %v0 to i64
  %v2 = getelementptr inbounds i16, ptr @g0, i64 %v1
  call void @use.p0(ptr %v2)
  %v3 = icmp eq ptr %a1, %v2
  %v4 = add nuw i32 %a2, 3
  %v5 = getelementptr i8, ptr %a1, i32 %v4
  %v6 = add i16 %a3, 2
  %v7 = sext i16 %v6 to i64
  %v8 = getelementptr inbounds i8, ptr %v5, i64 %v7
  %v9 = icmp uge ptr %v8, @g2
  %v10 = xor i1 %v9, true
  %v11 = or disjoint i1 %v3, %v10
  ret i1 %v11
}
; Written by gepard (18007f69)
