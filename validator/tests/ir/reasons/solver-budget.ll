; Remainders are too hard for so small a budget.

define i64 @src(i64 noundef %x, i64 noundef %y, i64 noundef %z) {
  %m = mul nuw i64 %y, %z
  %a = urem i64 %x, %m
  %r = urem i64 %a, %y
  ret i64 %r
}

; EXPECT smt-to=1: unknown solver-budget
define i64 @tgt(i64 noundef %x, i64 noundef %y, i64 noundef %z) {
  %r = urem i64 %x, %y
  ret i64 %r
}
