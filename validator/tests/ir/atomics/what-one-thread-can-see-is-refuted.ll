; What one thread can see is refuted.

; EXPECT: correct
define i8 @src(ptr noundef %p) {
  %r = atomicrmw add ptr %p, i8 0 acquire
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(ptr noundef %p) {
  %r = atomicrmw or ptr %p, i8 0 acquire
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(ptr noundef %p) {
  %r = atomicrmw and ptr %p, i8 0 acquire
  ret i8 %r
}

; EXPECT: incorrect memory
define i8 @tgt3(ptr noundef %p) {
  %r = atomicrmw add ptr %p, i8 0 monotonic
  ret i8 %r
}

; EXPECT: incorrect memory
define i8 @tgt4(ptr noundef %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
