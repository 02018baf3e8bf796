; Incorrect: both callees may write their argument memory (memory(argmem: write)), so the last writer of *p changes.

declare void @rng(ptr captures(none)) memory(argmem: write, inaccessiblemem: readwrite) nounwind willreturn nofree nosync
define void @src(ptr noundef %p) {
  call void @rng(ptr %p)
  call void @fill(ptr %p)
  ret void
}
; EXPECT: incorrect
define void @tgt(ptr noundef %p) {
  call void @fill(ptr %p)
  call void @rng(ptr %p)
  ret void
}
declare void @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn nofree nosync
