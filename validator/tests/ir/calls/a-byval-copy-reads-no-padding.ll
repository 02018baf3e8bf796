; So the fourth byte breaks no promise.
; EXPECT @f: incorrect

define internal void @h(ptr byval(i24) align 1 %p) {
entry:
  ret void
}

define i8 @f(ptr noalias dereferenceable(4) %p, ptr %q) {
entry:
  store i8 1, ptr %q
  call void @h(ptr byval(i24) align 1 %p)
  %e = getelementptr i8, ptr %p, i64 3
  %c = icmp eq ptr %e, %q
  call void @llvm.assume(i1 %c)
  ret i8 1
}

declare void @llvm.assume(i1)

; TARGET

define internal void @h(ptr byval(i24) align 1 %p) {
entry:
  ret void
}

define i8 @f(ptr noalias dereferenceable(4) %p, ptr %q) {
entry:
  store i8 1, ptr %q
  call void @h(ptr byval(i24) align 1 %p)
  %e = getelementptr i8, ptr %p, i64 3
  %c = icmp eq ptr %e, %q
  call void @llvm.assume(i1 %c)
  ret i8 2
}

declare void @llvm.assume(i1)
