; The second call reads nothing that the first wrote, so it writes the same again.

declare i32 @set(i32) memory(errnomem: write) nofree
declare i32 @count(i32) memory(inaccessiblemem: readwrite)

define i32 @src(i32 noundef %x) {
  %a = call i32 @set(i32 %x)
  %b = call i32 @set(i32 %x)
  ret i32 %b
}

; EXPECT: correct
define i32 @tgt(i32 noundef %x) {
  %a = call i32 @set(i32 %x)
  ret i32 %a
}

define i32 @src_reads(i32 noundef %x) {
  %a = call i32 @count(i32 %x)
  %b = call i32 @count(i32 %x)
  ret i32 %b
}

; EXPECT: incorrect
define i32 @tgt_reads(i32 noundef %x) {
  %a = call i32 @count(i32 %x)
  ret i32 %a
}
