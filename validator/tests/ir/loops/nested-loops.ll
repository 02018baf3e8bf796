; Nested loops.

; EXPECT smt-to=900: correct
define i8 @src(i8 noundef %x) {
  br label %outer
outer:
  %i = phi i8 [0, %0], [%i1, %latch]
  %s = phi i8 [0, %0], [%u, %latch]
  br label %inner
inner:
  %j = phi i8 [0, %outer], [%j1, %inner]
  %t = phi i8 [%s, %outer], [%u, %inner]
  %u = add i8 %t, %x
  %j1 = add i8 %j, 1
  %c = icmp ult i8 %j, %i
  br i1 %c, label %inner, label %latch
latch:
  %i1 = add i8 %i, 1
  %d = icmp ult i8 %i1, 3
  br i1 %d, label %outer, label %e
e:
  ret i8 %u
}

; EXPECT smt-to=900: correct
define i8 @tgt1(i8 noundef %x) {
  %r = mul i8 %x, 6
  ret i8 %r
}

; EXPECT smt-to=900: incorrect
define i8 @tgt2(i8 noundef %x) {
  br label %outer
outer:
  %i = phi i8 [0, %0], [%i1, %latch]
  %s = phi i8 [0, %0], [%u, %latch]
  br label %inner
inner:
  %j = phi i8 [0, %outer], [%j1, %inner]
  %t = phi i8 [%s, %outer], [%u, %inner]
  %u = add i8 %t, %x
  %j1 = add i8 %j, 1
  %c = icmp ule i8 %j, %i
  br i1 %c, label %inner, label %latch
latch:
  %i1 = add i8 %i, 1
  %d = icmp ult i8 %i1, 3
  br i1 %d, label %outer, label %e
e:
  ret i8 %u
}
