; A new that is too large throws, which is not followed.

declare ptr @_Znwm(i64) nounwind willreturn

define void @src(i64 noundef %n) {
  ret void
}

; EXPECT: bounded
define void @tgt(i64 noundef %n) {
  %p = call ptr @_Znwm(i64 %n)
  %small = icmp sge i64 %n, 0
  call void @llvm.assume(i1 %small)
  ret void
}
