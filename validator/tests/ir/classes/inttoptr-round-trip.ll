; Inttoptr round trip.
; The fold belongs to its class, and no fault that is planted beside it, in %sum, does.

@out = global i8 0
@g = global i8 0

; EXPECT: correct
define ptr @src1(i8 noundef %x, ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %q
}

; EXPECT: known inttoptr-round-trip
define ptr @tgt1a(i8 noundef %x, ptr noundef %p) {
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt1b(i8 noundef %x, ptr noundef %p) {
  %sum = add nsw i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt1c(i8 noundef %x, ptr noundef %p) {
  %sum = add i8 %x, 2
  store i8 %sum, ptr @out
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt1d(i8 noundef %x, ptr noundef %p) {
  %sum = udiv i8 1, %x
  store i8 %sum, ptr @out
  ret ptr %p
}

; EXPECT: correct
define ptr @src2(i8 noundef %x, ptr noundef %p, ptr noundef %o) {
  %i = ptrtoint ptr %o to i64
  %q = inttoptr i64 %i to ptr
  call void %p(ptr %q)
  %r = getelementptr i8, ptr %o, i8 %x
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: known inttoptr-round-trip
define ptr @tgt2a(i8 noundef %x, ptr noundef %p, ptr noundef %o) {
  call void %p(ptr %o)
  %r = getelementptr i8, ptr %o, i8 %x
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt2b(i8 noundef %x, ptr noundef %p, ptr noundef %o) {
  call void %p(ptr %o)
  %r = getelementptr i8, ptr %o, i8 %x
  %sum = add nsw i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt2c(i8 noundef %x, ptr noundef %p, ptr noundef %o) {
  call void %p(ptr %o)
  %r = getelementptr i8, ptr %o, i8 %x
  %sum = add i8 %x, 2
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt2d(i8 noundef %x, ptr noundef %p, ptr noundef %o) {
  call void %p(ptr %o)
  %r = getelementptr i8, ptr %o, i8 %x
  %sum = udiv i8 1, %x
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: correct
define ptr @src3(i8 noundef %x, ptr noundef %p) {
  %f = call ptr %p() memory(read)
  %b = getelementptr i8, ptr %f, i64 4
  %i = ptrtoint ptr %b to i64
  %q = inttoptr i64 %i to ptr
  %r = getelementptr inbounds i8, ptr %q, i64 2
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: known inttoptr-round-trip
define ptr @tgt3a(i8 noundef %x, ptr noundef %p) {
  %f = call ptr %p() memory(read)
  %b = getelementptr i8, ptr %f, i64 4
  %r = getelementptr inbounds i8, ptr %b, i64 2
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt3b(i8 noundef %x, ptr noundef %p) {
  %f = call ptr %p() memory(read)
  %b = getelementptr i8, ptr %f, i64 4
  %r = getelementptr inbounds i8, ptr %b, i64 2
  %sum = add nsw i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt3c(i8 noundef %x, ptr noundef %p) {
  %f = call ptr %p() memory(read)
  %b = getelementptr i8, ptr %f, i64 4
  %r = getelementptr inbounds i8, ptr %b, i64 2
  %sum = add i8 %x, 2
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt3d(i8 noundef %x, ptr noundef %p) {
  %f = call ptr %p() memory(read)
  %b = getelementptr i8, ptr %f, i64 4
  %r = getelementptr inbounds i8, ptr %b, i64 2
  %sum = udiv i8 1, %x
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: correct
define ptr @src4(i8 noundef %x, ptr noundef %p, i64 noundef %n) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  %a = getelementptr i8, ptr %q, i64 %n
  %r = getelementptr inbounds i8, ptr %a, i64 1
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: known inttoptr-round-trip
define ptr @tgt4a(i8 noundef %x, ptr noundef %p, i64 noundef %n) {
  %a = getelementptr i8, ptr %p, i64 %n
  %r = getelementptr inbounds i8, ptr %a, i64 1
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt4b(i8 noundef %x, ptr noundef %p, i64 noundef %n) {
  %a = getelementptr i8, ptr %p, i64 %n
  %r = getelementptr inbounds i8, ptr %a, i64 1
  %sum = add nsw i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt4c(i8 noundef %x, ptr noundef %p, i64 noundef %n) {
  %a = getelementptr i8, ptr %p, i64 %n
  %r = getelementptr inbounds i8, ptr %a, i64 1
  %sum = add i8 %x, 2
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt4d(i8 noundef %x, ptr noundef %p, i64 noundef %n) {
  %a = getelementptr i8, ptr %p, i64 %n
  %r = getelementptr inbounds i8, ptr %a, i64 1
  %sum = udiv i8 1, %x
  store i8 %sum, ptr @out
  ret ptr %r
}
