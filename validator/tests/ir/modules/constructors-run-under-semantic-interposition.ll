; The flag does not make them unknown.
; EXPECT @llvm.global_ctors: incorrect

declare void @e()
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65535, ptr @c, ptr null}]
define internal void @c() {
  call void @e()
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}

; TARGET

declare void @e()

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
