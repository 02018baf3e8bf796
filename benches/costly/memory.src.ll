; passes: simplifycfg
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i8 @f(ptr noundef %a0, ptr noundef %a1, ptr noundef %a2, i32 noundef %a3, i32 noundef %a4, ptr noundef %a5, i8 noundef %a6) #0 {
entry:
  %v0 = getelementptr inbounds nuw i8, ptr %a0, i64 9
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %v0, ptr align 16 %a1, i64 3, i1 false)
  %v1 = load i64, ptr %a2, align 8
  %v2 = trunc i64 %v1 to i8
  store i8 %v2, ptr %a0, align 1
  %v3 = icmp slt i32 %a3, %a4
  br i1 %v3, label %b1, label %b2

b1:
  call void @llvm.memcpy.p0.p0.i64(ptr %a5, ptr %a2, i64 4, i1 false)
  br label %b3

b2:
  call void @llvm.memcpy.p0.p0.i64(ptr %a5, ptr %a2, i64 4, i1 false)
  br label %b3

b3:
  %v4 = getelementptr inbounds i8, ptr %a0, i64 7
  %v5 = load i8, ptr %v4, align 1
  %v6 = and i8 %v5, 7
  %v7 = ashr i8 %a6, %v6
  ret i8 %v7
}

attributes #0 = { "target-features"="+avx2" }
; Written by gepard (5dc50f20)
