; ipsccp gives @h its only argument.
; EXPECT @h: unknown helper-differs
; EXPECT @f: correct

define internal void @h(i32 %k) {
entry:
  call void @use(i32 %k)
  ret void
}

define void @f() {
entry:
  call void @llvm.assume(i1 true) [ "align"(ptr @h, i64 1) ]
  call void @h(i32 5)
  ret void
}

declare void @use(i32)
declare void @llvm.assume(i1)

; TARGET

define internal void @h(i32 %k) {
entry:
  call void @use(i32 5)
  ret void
}

define void @f() {
entry:
  call void @llvm.assume(i1 true) [ "align"(ptr @h, i64 1) ]
  call void @h(i32 5)
  ret void
}

declare void @use(i32)

declare void @llvm.assume(i1 noundef) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
