@shared = global ptr null
@class = external constant ptr

declare void @any()
declare void @take(ptr)
declare i32 @peek(ptr captures(none)) memory(argmem: read) nounwind willreturn
declare ptr @find(ptr) memory(none) nounwind willreturn
declare void @fail() memory(errnomem: write) nounwind willreturn
declare i32 @personality(...)
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)

!0 = !{}
!1 = !{!"domain"}
!2 = !{!"scope", !1}
!3 = !{!2}
