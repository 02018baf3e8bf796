; LLVM still replaces a pointer by one that compares equal, though their high bits may differ.

target datalayout = "p:64:64:64:32"

define i64 @src(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %s = select i1 %c, ptr %p, ptr %q
  %r = ptrtoint ptr %s to i64
  ret i64 %r
}

; EXPECT: unknown bits-above-index
define i64 @tgt(ptr noundef %p, ptr noundef %q) {
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}
