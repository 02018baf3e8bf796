; A promise is about the pointer and not its place.
; A fault that only a late iteration shows must never be `correct`.

; EXPECT smt-to=900: correct
define void @src(ptr noundef readonly %p, ptr noundef %q, i32 noundef %n) {
  store i8 0, ptr %q
  %a = load i8, ptr %p
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %r = phi ptr [%q, %0], [%next, %l]
  store i8 1, ptr %r
  %next = getelementptr i8, ptr %r, i32 1
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret void
}

; EXPECT smt-to=900: bounded | unknown | incorrect
define void @tgt(ptr noundef readonly %p, ptr noundef %q, i32 noundef %n) {
  store i8 0, ptr %q
  %a = load i8, ptr %p
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %r = phi ptr [%p, %0], [%next, %l]
  store i8 1, ptr %r
  %next = getelementptr i8, ptr %r, i32 1
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret void
}
