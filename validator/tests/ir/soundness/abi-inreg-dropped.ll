; inreg says where the argument is passed; ABI attributes cannot be safely dropped.

define i32 @src(i32 inreg %x) {
  ret i32 %x
}

; EXPECT: incorrect
define i32 @tgt(i32 %x) {
  ret i32 %x
}
