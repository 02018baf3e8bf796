; returned: "the function always returns the argument", of a type that is valid for bitcast; this one returns 0.

define <4 x i16> @src(<2 x i32> %x) {
  ret <4 x i16> zeroinitializer
}
; EXPECT: unknown regrouped-result
define <4 x i16> @tgt(<2 x i32> returned %x) {
  ret <4 x i16> zeroinitializer
}
