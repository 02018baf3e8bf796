; Pointers as integers.

; EXPECT: correct
define i64 @src1(i64 %x) {
  %p = inttoptr i64 %x to ptr
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

; EXPECT: correct
define i64 @tgt1a(i64 %x) {
  ret i64 %x
}

; EXPECT: incorrect
define i64 @tgt1b(i64 %x) {
  ret i64 0
}

; EXPECT: correct
define i8 @src2() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %p = inttoptr i64 %i to ptr
  store i8 2, ptr %p
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt2a() {
  ret i8 2
}

; EXPECT: incorrect
define i8 @tgt2b() {
  ret i8 1
}

; EXPECT: correct
define i3 @src3(ptr noundef %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  %r = ptrtoint ptr %q to i3
  ret i3 %r
}

; EXPECT: correct
define i3 @tgt3a(ptr noundef %p) {
  ret i3 0
}

; EXPECT: incorrect
define i3 @tgt3b(ptr noundef %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -4)
  %r = ptrtoint ptr %q to i3
  ret i3 %r
}
