; The test of each fold in Folds.cpp, under its name.

define i32 @sum-of-constants(i32 %x) {
  %a = add nsw i32 %x, 3
  %r = add nsw i32 %a, 4
  ret i32 %r
}

define i32 @product-to-shift(i32 %x) {
  %r = mul i32 %x, 8
  ret i32 %r
}

define i32 @remainder-to-mask(i32 %x) {
  %r = urem i32 %x, 16
  ret i32 %r
}

define i32 @two-shifts(i32 %x) {
  %a = shl i32 %x, 3
  %r = shl i32 %a, 4
  ret i32 %r
}

define i1 @common-condition(i1 %x, i1 %y) {
  %n = xor i1 %x, true
  %a = and i1 %n, %y
  %r = or i1 %x, %a
  ret i1 %r
}

define i32 @doubling(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

define i32 @select-to-minimum(i32 %x) {
  %c = icmp ult i32 %x, 42
  %r = select i1 %c, i32 %x, i32 42
  ret i32 %r
}

define i1 @narrow-comparison(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %r = icmp ult i32 %a, %b
  ret i1 %r
}

define i32 @cancelled-summand(i32 %x, i32 %y) {
  %a = add i32 %x, %y
  %r = sub i32 %a, %y
  ret i32 %r
}

define i1 @inverted-comparison(i32 %x, i32 %y) {
  %c = icmp slt i32 %x, %y
  %r = xor i1 %c, true
  ret i1 %r
}

define float @added-zero(float %x) {
  %r = fadd float %x, -0.0
  ret float %r
}

define ptr @merged-offsets(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 8
  %r = getelementptr i8, ptr %a, i64 4
  ret ptr %r
}

define i32 @forwarded-store(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @repeated-load(ptr %p) {
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @divided-product(i32 %x) {
  %a = mul nuw i32 %x, 12
  %r = udiv i32 %a, 4
  ret i32 %r
}

define i1 @range-check(i32 %x) {
  %a = icmp ugt i32 %x, 10
  %b = icmp ult i32 %x, 100
  %r = and i1 %a, %b
  ret i1 %r
}

define i32 @shifts-to-mask(i32 %x) {
  %a = shl i32 %x, 5
  %r = lshr i32 %a, 5
  ret i32 %r
}

define i32 @guarded-count(i32 %x) {
  %c = icmp eq i32 %x, 0
  %n = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  %r = select i1 %c, i32 32, i32 %n
  ret i32 %r
}

define i32 @masked-extension(i8 %x) {
  %a = zext i8 %x to i32
  %r = and i32 %a, 255
  ret i32 %r
}

define i32 @constant-to-the-right(i32 %x) {
  %r = xor i32 5, %x
  ret i32 %r
}
