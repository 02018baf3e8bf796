; It promises what the callee does with its arguments.
; EXPECT @broker: unknown linker-interface
; EXPECT @f: correct

declare  void @broker(ptr, ptr)
define void @f(ptr %fn, ptr %a) {
  call void @broker(ptr %fn, ptr %a)
  ret void
}
!0 = !{!1}
!1 = !{i64 0, i64 1, i1 false}

; TARGET

declare !callback !0 void @broker(ptr, ptr)
define void @f(ptr %fn, ptr %a) {
  call void @broker(ptr %fn, ptr %a)
  ret void
}
!0 = !{!1}
!1 = !{i64 0, i64 1, i1 false}
