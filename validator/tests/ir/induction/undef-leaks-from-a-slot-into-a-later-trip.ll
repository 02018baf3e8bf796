; What one trip copies out of a fresh slot, the next one loads.

declare i1 @use(i8) memory(inaccessiblemem: readwrite)

define void @src(ptr noundef %p) {
entry:
  %slot = alloca i8
  br label %head
head:
  %trip = phi i32 [0, %entry], [%next, %latch]
  %v = load i8, ptr %p
  %even = mul i8 %v, 2
  %more = call i1 @use(i8 %even)
  %late = icmp eq i32 %trip, 100
  br i1 %late, label %leak, label %latch
leak:
  %junk = load i8, ptr %slot
  store i8 %junk, ptr %p
  br label %latch
latch:
  %next = add i32 %trip, 1
  br i1 %more, label %head, label %out
out:
  ret void
}

; EXPECT no-undef smt-to=300: correct
define void @tgt1(ptr noundef %p) {
entry:
  %slot = alloca i8
  br label %head
head:
  %trip = phi i32 [0, %entry], [%next, %latch]
  %v = load i8, ptr %p
  %even = shl i8 %v, 1
  %more = call i1 @use(i8 %even)
  %late = icmp eq i32 %trip, 100
  br i1 %late, label %leak, label %latch
leak:
  %junk = load i8, ptr %slot
  store i8 %junk, ptr %p
  br label %latch
latch:
  %next = add i32 %trip, 1
  br i1 %more, label %head, label %out
out:
  ret void
}

; EXPECT no-undef smt-to=300: bounded | incorrect
define void @tgt2(ptr noundef %p) {
entry:
  %slot = alloca i8
  br label %head
head:
  %trip = phi i32 [0, %entry], [%next, %latch]
  %v = load i8, ptr %p
  %even = add i8 %v, %v
  %more = call i1 @use(i8 %even)
  %late = icmp eq i32 %trip, 100
  br i1 %late, label %leak, label %latch
leak:
  %junk = load i8, ptr %slot
  store i8 %junk, ptr %p
  br label %latch
latch:
  %next = add i32 %trip, 1
  br i1 %more, label %head, label %out
out:
  ret void
}
