; Incorrect: MaxTLSAlign: "Optimizers are not allowed to impose a stronger alignment on these variables".
; EXPECT @v: incorrect
; EXPECT @f: correct

@v = dso_local thread_local global [8 x i32] zeroinitializer, align 4
define i32 @f() {
  %r = load i32, ptr @v, align 4
  ret i32 %r
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"MaxTLSAlign", i32 32}

; TARGET

@v = dso_local thread_local global [8 x i32] zeroinitializer, align 64
define i32 @f() {
  %r = load i32, ptr @v, align 4
  ret i32 %r
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"MaxTLSAlign", i32 32}
