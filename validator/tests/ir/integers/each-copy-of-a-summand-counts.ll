; Each copy of a summand counts.

; EXPECT: correct
define i1 @src1(i64 noundef %x, i1 noundef %c) {
  %one = select i1 %c, i64 1, i64 2
  %two = select i1 %c, i64 2, i64 4
  %short = add i64 %x, %two
  %more = add i64 %short, %one
  %long = add i64 %more, %one
  %r = icmp ult i64 %long, 81985529216486895
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt1(i64 noundef %x, i1 noundef %c) {
  %one = select i1 %c, i64 1, i64 2
  %two = select i1 %c, i64 2, i64 4
  %short = add i64 %x, %two
  %more = add i64 %short, %one
  %long = add i64 %more, %one
  %r = icmp ult i64 %short, 81985529216486895
  ret i1 %r
}

; EXPECT: correct
define i1 @src2(i64 noundef %x, i1 noundef %c) {
  %one = select i1 %c, i64 1, i64 2
  %two = select i1 %c, i64 2, i64 4
  %short = add i64 %x, %two
  %more = add i64 %short, %one
  %long = add i64 %more, %one
  %r = icmp ult i64 %short, 81985529216486895
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt2(i64 noundef %x, i1 noundef %c) {
  %one = select i1 %c, i64 1, i64 2
  %two = select i1 %c, i64 2, i64 4
  %short = add i64 %x, %two
  %more = add i64 %short, %one
  %long = add i64 %more, %one
  %r = icmp ult i64 %long, 81985529216486895
  ret i1 %r
}
