; A cast keeps the place but not the address.

; EXPECT: correct
define i8 @src1(ptr noundef %p) {
  %q = addrspacecast ptr %p to ptr addrspace(1)
  store i8 1, ptr addrspace(1) %q
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1a(ptr noundef %p) {
  %q = addrspacecast ptr %p to ptr addrspace(1)
  store i8 1, ptr addrspace(1) %q
  %r = load i8, ptr %p
  ret i8 1
}

; EXPECT: incorrect
define i8 @tgt1b(ptr noundef %p) {
  %q = addrspacecast ptr %p to ptr addrspace(1)
  store i8 1, ptr addrspace(1) %q
  %r = load i8, ptr %p
  ret i8 2
}

; EXPECT: correct
define ptr @src2(ptr noundef %p) {
  %q = addrspacecast ptr %p to ptr addrspace(1)
  %r = addrspacecast ptr addrspace(1) %q to ptr
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt2(ptr noundef %p) {
  ret ptr %p
}

; EXPECT: correct
define i64 @src3(ptr noundef %p) {
  %q = addrspacecast ptr %p to ptr addrspace(1)
  %r = ptrtoint ptr addrspace(1) %q to i64
  ret i64 %r
}

; EXPECT: unknown cast-address
define i64 @tgt3(ptr noundef %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}
