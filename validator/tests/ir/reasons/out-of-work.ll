; Products of such numbers cost much work and few terms.

define i65536 @src(i65536 noundef %x) {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %v = phi i65536 [%x, %e], [%w, %l]
  %w = mul i65536 %v, %x
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, 2000
  br i1 %c, label %l, label %d
d:
  ret i65536 %w
}

; EXPECT smt-to=300: unknown out-of-work
define i65536 @tgt(i65536 noundef %x) {
  ret i65536 0
}
