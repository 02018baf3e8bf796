; With %c true the very first call passes 1 in the source and 2 in the target.

declare void @put(i32) nounwind willreturn

define void @src(i1 noundef %c) {
e:
  br i1 %c, label %l, label %x
l:
  call void @put(i32 1)
  br label %l
x:
  ret void
}

; EXPECT: incorrect
define void @tgt(i1 noundef %c) {
e:
  br i1 %c, label %l, label %x
l:
  call void @put(i32 2)
  br label %l
x:
  ret void
}
