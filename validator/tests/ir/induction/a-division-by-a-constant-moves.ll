; It has no UB, unlike one by a variable.

declare i1 @use(i32, i32)

define void @src(i32 noundef %x, i32 noundef %y) {
entry:
  br label %head
head:
  %first = call i1 @use(i32 0, i32 0)
  %likely = call i1 @llvm.expect.i1(i1 %first, i1 true)
  %third = udiv i32 %x, 3
  %part = udiv i32 %x, %y
  %more = call i1 @use(i32 %third, i32 %part)
  br i1 %likely, label %head, label %out
out:
  ret void
}

; EXPECT no-undef smt-to=300: correct
define void @tgt1(i32 noundef %x, i32 noundef %y) {
entry:
  %third = udiv i32 %x, 3
  br label %head
head:
  %first = call i1 @use(i32 0, i32 0)
  %part = udiv i32 %x, %y
  %more = call i1 @use(i32 %third, i32 %part)
  br i1 %first, label %head, label %out
out:
  ret void
}

; EXPECT no-undef smt-to=300: incorrect
define void @tgt2(i32 noundef %x, i32 noundef %y) {
entry:
  %part = udiv i32 %x, %y
  br label %head
head:
  %first = call i1 @use(i32 0, i32 0)
  %third = udiv i32 %x, 3
  %more = call i1 @use(i32 %third, i32 %part)
  br i1 %first, label %head, label %out
out:
  ret void
}
