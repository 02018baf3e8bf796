define void @src(i1 noundef %spins) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %spins, label %inner, label %latch
latch:
  br i1 false, label %outer, label %exit
exit:
  ret void
}

; EXPECT: unknown
define void @bound(i1 noundef %spins) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %spins, label %inner, label %latch
latch:
  br i1 false, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}

define void @src_bound(i1 noundef %spins) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %spins, label %inner, label %latch
latch:
  br i1 false, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}

; EXPECT: correct
define void @deleted(i1 noundef %spins) {
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
