; LLVM inlines an alwaysinline body even if the linker may replace it.

define weak i8 @one() alwaysinline {
  ret i8 1
}

define i8 @src() {
  %r = call i8 @one()
  ret i8 %r
}

; EXPECT: unknown replaceable-body
define i8 @tgt() {
  ret i8 1
}
