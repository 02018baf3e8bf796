; But only if no access to them has UB.

declare i1 @use(i32)

define void @src(i32 noundef %x) {
entry:
  %slot = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %x, ptr %slot, align 4
  br label %head
head:
  %v = load i32, ptr %slot, align 4
  %w = mul i32 %v, 2
  store i32 %w, ptr %slot, align 4
  %more = call i1 @use(i32 %w)
  br i1 %more, label %head, label %out
out:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

; EXPECT no-undef smt-to=300: correct
define void @tgt1(i32 noundef %x) {
entry:
  %slot = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %x, ptr %slot, align 4
  br label %head
head:
  %v = load i32, ptr %slot, align 4
  %w = shl i32 %v, 1
  store i32 %w, ptr %slot, align 4
  %more = call i1 @use(i32 %w)
  br i1 %more, label %head, label %out
out:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

; EXPECT no-undef smt-to=300: incorrect
define void @tgt2(i32 noundef %x) {
entry:
  %slot = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %x, ptr %slot, align 4
  br label %head
head:
  %v = load i32, ptr %slot, align 4
  %w = mul i32 %v, 2
  store i32 %w, ptr %slot, align 8
  %more = call i1 @use(i32 %w)
  br i1 %more, label %head, label %out
out:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

; EXPECT no-undef smt-to=300: incorrect
define void @tgt3(i32 noundef %x) {
entry:
  %slot = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %x, ptr %slot, align 4
  br label %head
head:
  %v = load i32, ptr %slot, align 4
  %w = mul i32 %v, 2
  store i32 %w, ptr %slot, align 4
  %more = call i1 @use(i32 %w)
  br i1 %more, label %head, label %out
out:
  call void @llvm.lifetime.end.p0(ptr %slot)
  store i32 0, ptr %slot, align 4
  ret void
}

; EXPECT no-undef smt-to=300: incorrect
define void @tgt4(i32 noundef %x) {
entry:
  %slot = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %x, ptr %slot, align 4
  br label %head
head:
  %v = load i32, ptr %slot, align 4, !range !{i32 0, i32 9}
  %w = mul i32 %v, 2
  store i32 %w, ptr %slot, align 4
  %more = call i1 @use(i32 %w)
  br i1 %more, label %head, label %out
out:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}
