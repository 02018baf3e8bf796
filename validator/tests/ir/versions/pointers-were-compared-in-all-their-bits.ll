; Pointers were compared in all their bits.

target datalayout = "p:64:64:64:32"

; EXPECT llvm=15,16,19,22: correct
define i1 @src(ptr noundef %p, ptr noundef %q) {
  %r = icmp eq ptr %p, %q
  ret i1 %r
}

; EXPECT llvm=15,16,19: incorrect
; EXPECT: correct
define i1 @tgt(ptr noundef %p, ptr noundef %q) {
  %a = ptrtoint ptr %p to i32
  %b = ptrtoint ptr %q to i32
  %r = icmp eq i32 %a, %b
  ret i1 %r
}
