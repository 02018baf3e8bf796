; Thousands of lanes take more terms than a campaign allows.

define <4000 x i32> @src(<4000 x i32> %x, <4000 x i32> %y) {
  %a = mul nsw <4000 x i32> %x, %y
  %b = add nsw <4000 x i32> %a, %x
  ret <4000 x i32> %b
}

; EXPECT smt-to=300: unknown too-large
define <4000 x i32> @tgt(<4000 x i32> %x, <4000 x i32> %y) {
  %a = mul nsw <4000 x i32> %x, %y
  %b = add <4000 x i32> %x, %a
  ret <4000 x i32> %b
}
