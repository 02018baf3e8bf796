; Copy as integer.
; The fold belongs to its class, and no fault that is planted beside it, in %sum, does.

@out = global i8 0
@g = global i8 0

; EXPECT: correct
define void @src1(i8 noundef %x, ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret void
}

; EXPECT: known copy-as-integer
define void @tgt1a(i8 noundef %x, ptr noundef %p, ptr noundef %q) {
  %v = load i16, ptr %q, align 1
  store i16 %v, ptr %p, align 1
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret void
}

; EXPECT: incorrect
define void @tgt1b(i8 noundef %x, ptr noundef %p, ptr noundef %q) {
  %v = load i16, ptr %q, align 1
  store i16 %v, ptr %p, align 1
  %sum = add nsw i8 %x, 1
  store i8 %sum, ptr @out
  ret void
}

; EXPECT: incorrect
define void @tgt1c(i8 noundef %x, ptr noundef %p, ptr noundef %q) {
  %v = load i16, ptr %q, align 1
  store i16 %v, ptr %p, align 1
  %sum = add i8 %x, 2
  store i8 %sum, ptr @out
  ret void
}

; EXPECT: incorrect
define void @tgt1d(i8 noundef %x, ptr noundef %p, ptr noundef %q) {
  %v = load i16, ptr %q, align 1
  store i16 %v, ptr %p, align 1
  %sum = udiv i8 1, %x
  store i8 %sum, ptr @out
  ret void
}

; EXPECT: correct
define i8 @src2(i8 noundef %x, ptr noundef %p, ptr noundef %q, ptr noundef %f) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  %r = call i8 %f() memory(read)
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret i8 %r
}

; EXPECT: known copy-as-integer
define i8 @tgt2a(i8 noundef %x, ptr noundef %p, ptr noundef %q, ptr noundef %f) {
  %v = load i16, ptr %q, align 1
  store i16 %v, ptr %p, align 1
  %r = call i8 %f() memory(read)
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2b(i8 noundef %x, ptr noundef %p, ptr noundef %q, ptr noundef %f) {
  %v = load i16, ptr %q, align 1
  store i16 %v, ptr %p, align 1
  %r = call i8 %f() memory(read)
  %sum = add nsw i8 %x, 1
  store i8 %sum, ptr @out
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2c(i8 noundef %x, ptr noundef %p, ptr noundef %q, ptr noundef %f) {
  %v = load i16, ptr %q, align 1
  store i16 %v, ptr %p, align 1
  %r = call i8 %f() memory(read)
  %sum = add i8 %x, 2
  store i8 %sum, ptr @out
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2d(i8 noundef %x, ptr noundef %p, ptr noundef %q, ptr noundef %f) {
  %v = load i16, ptr %q, align 1
  store i16 %v, ptr %p, align 1
  %r = call i8 %f() memory(read)
  %sum = udiv i8 1, %x
  store i8 %sum, ptr @out
  ret i8 %r
}

declare ptr @stpncpy(ptr, ptr, i64)
declare ptr @mempcpy(ptr, ptr, i64)

define void @src90(ptr noundef %p, ptr noundef %q) {
  call ptr @stpncpy(ptr %p, ptr %q, i64 1)
  ret void
}

; EXPECT: known copy-as-integer
define void @tgt90(ptr noundef %p, ptr noundef %q) {
  %v = load i8, ptr %q
  store i8 %v, ptr %p
  ret void
}

define void @src91(ptr noundef %p, ptr noundef %q) {
  call ptr @mempcpy(ptr %p, ptr %q, i64 8)
  ret void
}

; EXPECT: known copy-as-integer
define void @tgt91(ptr noundef %p, ptr noundef %q) {
  %v = load i64, ptr %q, align 1
  store i64 %v, ptr %p, align 1
  ret void
}
