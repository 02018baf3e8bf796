; EXPECT @f: unknown unchecked-metadata
define void @f(ptr %a, ptr %b, ptr %c, ptr %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 12, i1 false), !tbaa.struct !0
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %d, i64 12, i1 false), !tbaa.struct !4
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }

!0 = !{i64 0, i64 4, !1, i64 8, i64 4, !1}
!1 = !{!2, !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"root"}
!4 = !{i64 0, i64 4, !1, i64 4, i64 4, !1, i64 8, i64 4, !1}
; TARGET
define void @f(ptr %a, ptr %b, ptr %c, ptr %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 12, i1 false), !tbaa.struct !0
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %d, i64 12, i1 false), !tbaa.struct !0
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }

!0 = !{i64 0, i64 4, !1, i64 8, i64 4, !1}
!1 = !{!2, !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"root"}
