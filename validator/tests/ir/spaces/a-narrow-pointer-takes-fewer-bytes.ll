; A narrow pointer takes fewer bytes.

target datalayout = "p1:32:32"

; EXPECT: correct
define i64 @src(ptr addrspace(1) noundef %p, ptr noundef %m) {
  store i64 0, ptr %m
  store ptr addrspace(1) %p, ptr %m
  %r = load i64, ptr %m
  ret i64 %r
}

; EXPECT: correct
define i64 @tgt1(ptr addrspace(1) noundef %p, ptr noundef %m) {
  store i64 0, ptr %m
  store ptr addrspace(1) %p, ptr %m
  %r = ptrtoint ptr addrspace(1) %p to i64
  ret i64 %r
}

; EXPECT: incorrect
define i64 @tgt2(ptr addrspace(1) noundef %p, ptr noundef %m) {
  store ptr addrspace(1) %p, ptr %m
  %r = load i64, ptr %m
  ret i64 %r
}
