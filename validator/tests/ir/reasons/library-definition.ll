; LLVM gives a definition the attributes of the library function of that name.
; EXPECT @abs: unknown library-definition

define i32 @abs(i32 %x) {
  ret i32 %x
}

; TARGET

define noundef i32 @abs(i32 %x) {
  ret i32 %x
}
