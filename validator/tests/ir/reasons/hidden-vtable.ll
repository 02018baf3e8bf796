; A slot that nothing can read may be cleared.
; EXPECT @vt: unknown hidden-vtable

@vt = constant [1 x ptr] [ptr @f], !vcall_visibility !0
declare void @f()
!0 = !{i64 2}

; TARGET

@vt = constant [1 x ptr] [ptr null], !vcall_visibility !0
declare void @f()
!0 = !{i64 2}
