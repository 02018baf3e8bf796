; An `indirectbr` goes to the block whose address it is given.

define i8 @src(i1 noundef %c) {
  %to = select i1 %c, ptr blockaddress(@src, %one), ptr blockaddress(@src, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i8 1
two:
  ret i8 2
}

; EXPECT: correct
define i8 @tgt(i1 noundef %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}

; EXPECT: unknown block-address
define i8 @tgt_swapped(i1 noundef %c) {
  %r = select i1 %c, i8 2, i8 1
  ret i8 %r
}
