; Pointer equal to constant.
; The fold belongs to its class, and no fault that is planted beside it, in %sum, does.

@out = global i8 0
@g = global i8 0

; EXPECT: correct
define ptr @src(i8 noundef %x, ptr noundef %p) {
  %c = icmp eq ptr %p, @g
  %r = select i1 %c, ptr %p, ptr null
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: known pointer-equal-to-constant
define ptr @tgt1(i8 noundef %x, ptr noundef %p) {
  %c = icmp eq ptr %p, @g
  %r = select i1 %c, ptr @g, ptr null
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt2(i8 noundef %x, ptr noundef %p) {
  %c = icmp eq ptr %p, @g
  %r = select i1 %c, ptr @g, ptr null
  %sum = add nsw i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt3(i8 noundef %x, ptr noundef %p) {
  %c = icmp eq ptr %p, @g
  %r = select i1 %c, ptr @g, ptr null
  %sum = add i8 %x, 2
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt4(i8 noundef %x, ptr noundef %p) {
  %c = icmp eq ptr %p, @g
  %r = select i1 %c, ptr @g, ptr null
  %sum = udiv i8 1, %x
  store i8 %sum, ptr @out
  ret ptr %r
}
