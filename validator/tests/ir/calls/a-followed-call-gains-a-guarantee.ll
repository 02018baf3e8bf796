; The callee passes on whatever `@other` returns.

declare i32 @other(i32)

define internal i32 @forward(i32 %x) {
  %r = call i32 @other(i32 %x)
  ret i32 %r
}

define i32 @src(i32 %x) {
  %r = call i32 @forward(i32 %x)
  ret i32 %r
}

; EXPECT: unknown new-guarantee
define i32 @tgt(i32 %x) {
  %r = call i32 @forward(i32 %x) nocreateundeforpoison
  ret i32 %r
}
