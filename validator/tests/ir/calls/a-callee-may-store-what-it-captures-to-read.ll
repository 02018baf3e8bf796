; rustc gives each shared reference `captures(address, read_provenance)`, and storing one is no UB.

define void @keep(ptr captures(address, read_provenance) %p, ptr %place) {
  store ptr %p, ptr %place
  ret void
}

define i8 @src(ptr noundef %p, ptr noundef %place) {
  call void @keep(ptr %p, ptr %place)
  ret i8 0
}

; EXPECT: correct
define i8 @tgt_inlined(ptr noundef %p, ptr noundef %place) {
  store ptr %p, ptr %place
  ret i8 0
}

; EXPECT: incorrect | unknown
define i8 @tgt_wrong(ptr noundef %p, ptr noundef %place) {
  store ptr %p, ptr %place
  ret i8 1
}
