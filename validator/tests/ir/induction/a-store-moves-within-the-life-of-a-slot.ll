; The markers tell that the slot is alive throughout the loop.

declare i1 @use(ptr)

define void @src(i32 noundef %x) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  br label %head
head:
  %small = icmp ult i32 %x, 9
  store i32 -1, ptr %slot
  br i1 %small, label %set, label %join
set:
  store i32 %x, ptr %slot
  br label %join
join:
  %more = call i1 @use(ptr %slot)
  br i1 %more, label %head, label %out
out:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

; EXPECT no-undef smt-to=300: correct
define void @tgt1(i32 noundef %x) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  br label %head
head:
  %small = icmp ult i32 %x, 9
  br i1 %small, label %set, label %join
set:
  br label %join
join:
  %v = phi i32 [-1, %head], [%x, %set]
  store i32 %v, ptr %slot
  %more = call i1 @use(ptr %slot)
  br i1 %more, label %head, label %out
out:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

; EXPECT no-undef smt-to=300: incorrect
define void @tgt2(i32 noundef %x) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  br label %head
head:
  %small = icmp ult i32 %x, 9
  br i1 %small, label %set, label %join
set:
  br label %join
join:
  %v = phi i32 [0, %head], [%x, %set]
  store i32 %v, ptr %slot
  %more = call i1 @use(ptr %slot)
  br i1 %more, label %head, label %out
out:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}
