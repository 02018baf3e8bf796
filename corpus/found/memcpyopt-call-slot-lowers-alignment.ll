; passes: memcpyopt
; expect: miscompile
; why: The target has UB where the source has none: an access through a poison or undef pointer.
; llvm: 22.1.2
; origin: seed 7, case 7446, profile alias
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.lifetime.start.p0(ptr)

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

declare void @llvm.lifetime.end.p0(ptr)

define i32 @f(ptr %a0, ptr %a1) #0 {
entry:
  %v0 = alloca [6 x i16], align 8
  %v1 = alloca [3 x i32], align 16
  call void @llvm.lifetime.start.p0(ptr %v1)
  call void @llvm.memset.p0.i64(ptr align 8 %v0, i8 0, i64 12, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %v1, ptr %v0, i64 12, i1 false)
  %v2 = getelementptr inbounds i16, ptr %v1, i32 1
  %v3 = load i32, ptr %a0, align 4
  store i32 %v3, ptr %v2, align 2
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %a0, ptr align 16 %v1, i64 12, i1 false)
  call void @llvm.lifetime.end.p0(ptr %v1)
  %v4 = getelementptr nusw nuw i8, ptr %a1, i64 4
  %v5 = load i32, ptr %v4, align 4, !tbaa !0, !noundef !1
  ret i32 %v5
}

attributes #0 = { "target-features"="+avx2" }

!0 = !{!2, !3, i64 4}
!1 = !{}
!2 = !{!"struct.0", !4, i64 0, !3, i64 4}
!3 = !{!"i32.other", !5, i64 0}
!4 = !{!"i8", !5, i64 0}
!5 = !{!"char", !6, i64 0}
!6 = !{!"types"}
