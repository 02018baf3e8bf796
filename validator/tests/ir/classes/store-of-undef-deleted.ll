; Store of undef deleted.
; The fold belongs to its class, and no fault that is planted beside it, in %sum, does.

@out = global i8 0
@g = global i8 0

; EXPECT: correct
define void @src(i8 noundef %x, ptr noundef %p) {
  store i8 undef, ptr %p
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret void
}

; EXPECT: known store-of-undef-deleted
define void @tgt1(i8 noundef %x, ptr noundef %p) {
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret void
}

; EXPECT: incorrect
define void @tgt2(i8 noundef %x, ptr noundef %p) {
  %sum = add nsw i8 %x, 1
  store i8 %sum, ptr @out
  ret void
}

; EXPECT: incorrect
define void @tgt3(i8 noundef %x, ptr noundef %p) {
  %sum = add i8 %x, 2
  store i8 %sum, ptr @out
  ret void
}

; EXPECT: incorrect
define void @tgt4(i8 noundef %x, ptr noundef %p) {
  %sum = udiv i8 1, %x
  store i8 %sum, ptr @out
  ret void
}
