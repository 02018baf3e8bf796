; LangRef: "Invalid alignments are permitted for the allocalign parameter, so long as the returned pointer is null".

declare ptr @al(i64 allocalign)
define i1 @src() {
  %p = call ptr @al(i64 3)
  %c = icmp eq ptr %p, null
  ret i1 %c
}
; EXPECT: correct
define i1 @tgt() {
  %p = call ptr @al(i64 3)
  %c = icmp eq ptr %p, null
  ret i1 true
}
