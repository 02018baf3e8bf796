declare void @use(ptr captures(none))
declare ptr @malloc(i64)

define void @src_lent(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a, !tbaa !3
  call void @use(ptr %a)
  ret void
}

; EXPECT: correct
define void @kept(i32 %x) {
  %a = alloca i32
  %y = add i32 %x, 0
  store i32 %y, ptr %a, !tbaa !3
  call void @use(ptr %a)
  ret void
}

; EXPECT: unknown unchecked-metadata
define void @retyped(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a, !tbaa !4
  call void @use(ptr %a)
  ret void
}

define ptr @src_new(i32 %x) {
  %a = call ptr @malloc(i64 4)
  store i32 %x, ptr %a, !tbaa !3
  ret ptr %a
}

; EXPECT: unknown unchecked-metadata
define ptr @returned(i32 %x) {
  %a = call ptr @malloc(i64 4)
  store i32 %x, ptr %a, !tbaa !4
  ret ptr %a
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
