; The target gives the poison index a value, and keeps what lies at another.

@t = constant [4 x i8] [i8 10,i8 21,i8 32,i8 43]
define i8 @src(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0,%entry],[%i1,%latch]
  %j = phi i2 [0,%entry],[%j1,%latch]
  %s = phi i8 [0,%entry],[%s1,%latch]
  %bad = phi i1 [false,%entry],[%m,%latch]
  br i1 %bad,label %out,label %latch
latch:
  %jz = zext i2 %j to i64
  %g = getelementptr i8, ptr @t, i64 %jz
  %v = load i8, ptr %g
  %s1 = add i8 %s,%v
  %m = icmp eq i64 %i,100000
  %t = trunc i64 %i to i2
  %w = select i1 %m, i2 3, i2 %t
  %k = zext i1 %m to i2
  %j1 = add nuw i2 %w,%k
  %i1 = add i64 %i,1
  %c = icmp ult i64 %i1,%n
  br i1 %c,label %loop,label %exit
exit:
  ret i8 %s1
out:
  ret i8 0
}

; EXPECT no-undef: bounded | unknown | incorrect
define i8 @tgt(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0,%entry],[%i1,%latch]
  %j = phi i2 [0,%entry],[%j1,%latch]
  %s = phi i8 [0,%entry],[%s1,%latch]
  %bad = phi i1 [false,%entry],[%m,%latch]
  %v = phi i8 [10,%entry],[%vn,%latch]
  br i1 %bad,label %out,label %latch
latch:
  %s1 = add i8 %s,%v
  %m = icmp eq i64 %i,100000
  %t = trunc i64 %i to i2
  %w = select i1 %m, i2 3, i2 %t
  %k = zext i1 %m to i2
  %ja = add i2 %w,%k
  %j1 = select i1 %m, i2 2, i2 %ja
  %jz = zext i2 %ja to i64
  %g = getelementptr i8, ptr @t, i64 %jz
  %vn = load i8, ptr %g
  %i1 = add i64 %i,1
  %c = icmp ult i64 %i1,%n
  br i1 %c,label %loop,label %exit
exit:
  ret i8 %s1
out:
  %is = icmp eq i2 %j,2
  %d = sub i8 32,%v
  %e = select i1 %is,i8 %d,i8 0
  ret i8 %e
}
