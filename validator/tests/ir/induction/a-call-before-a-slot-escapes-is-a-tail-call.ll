; No callee can know the slot before its address gets out.

declare i1 @step()
declare void @keep(ptr)

define void @src() {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %head
head:
  %more = call i1 @step()
  br i1 %more, label %head, label %out
out:
  call void @keep(ptr %slot)
  %last = call i1 @step()
  ret void
}

; EXPECT no-undef smt-to=300: correct
define void @tgt1() {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %head
head:
  %more = tail call i1 @step()
  br i1 %more, label %head, label %out
out:
  call void @keep(ptr %slot)
  %last = call i1 @step()
  ret void
}

; EXPECT no-undef smt-to=300: incorrect
define void @tgt2() {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %head
head:
  %more = call i1 @step()
  br i1 %more, label %head, label %out
out:
  call void @keep(ptr %slot)
  %last = tail call i1 @step()
  ret void
}
