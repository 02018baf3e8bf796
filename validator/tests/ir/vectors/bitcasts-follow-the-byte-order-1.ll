; Bitcasts follow the byte order.

target datalayout = "e"

; EXPECT: correct
define i8 @src(i16 %x) {
  %r = trunc i16 %x to i8
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(i16 %x) {
  %v = bitcast i16 %x to <2 x i8>
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(i16 %x) {
  %v = bitcast i16 %x to <2 x i8>
  %r = extractelement <2 x i8> %v, i32 1
  ret i8 %r
}
