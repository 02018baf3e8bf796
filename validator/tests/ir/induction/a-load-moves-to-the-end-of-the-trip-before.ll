; The source is about to make it, so it breaks no promise that the source keeps.

declare i1 @use(ptr, i32)

define void @src(ptr noalias noundef align 4 dereferenceable(4) %p) {
entry:
  br label %head
head:
  %v = load i32, ptr %p
  %more = call i1 @use(ptr %p, i32 %v)
  br i1 %more, label %latch, label %out
latch:
  br label %head
out:
  ret void
}

; EXPECT no-undef smt-to=300: correct
define void @tgt1(ptr noalias noundef align 4 dereferenceable(4) %p) {
entry:
  %first = load i32, ptr %p
  br label %head
head:
  %v = phi i32 [%first, %entry], [%next, %latch]
  %more = call i1 @use(ptr %p, i32 %v)
  br i1 %more, label %latch, label %out
latch:
  %next = load i32, ptr %p
  br label %head
out:
  ret void
}

; EXPECT no-undef smt-to=300: incorrect
define void @tgt2(ptr noalias noundef align 4 dereferenceable(4) %p) {
entry:
  %first = load i32, ptr %p
  br label %head
head:
  %v = phi i32 [%first, %entry], [%next, %latch]
  %next = load i32, ptr %p
  %more = call i1 @use(ptr %p, i32 %v)
  br i1 %more, label %latch, label %out
latch:
  br label %head
out:
  ret void
}
