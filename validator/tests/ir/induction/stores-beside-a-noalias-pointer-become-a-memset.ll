; Each byte that the target writes is one that a store of the source does.

declare i1 @use(ptr)

define void @src(ptr noalias noundef %p) {
entry:
  br label %head
head:
  %second = getelementptr inbounds i8, ptr %p, i64 4
  store i32 0, ptr %p
  store i32 0, ptr %second
  %more = call i1 @use(ptr %p)
  br i1 %more, label %head, label %out
out:
  ret void
}

; EXPECT no-undef smt-to=300: correct
define void @tgt1(ptr noalias noundef %p) {
entry:
  br label %head
head:
  %second = getelementptr inbounds i8, ptr %p, i64 4
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  %more = call i1 @use(ptr %p)
  br i1 %more, label %head, label %out
out:
  ret void
}

; EXPECT no-undef smt-to=300: incorrect
define void @tgt2(ptr noalias noundef %p) {
entry:
  br label %head
head:
  %second = getelementptr inbounds i8, ptr %p, i64 4
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 9, i1 false)
  %more = call i1 @use(ptr %p)
  br i1 %more, label %head, label %out
out:
  ret void
}
