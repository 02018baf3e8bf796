; A callee that accesses nothing is nosync, whatever its bundles read.

declare void @pure() memory(none)

define void @src1() {
  call void @pure() [ "deopt"(i8 0) ]
  ret void
}

; EXPECT: correct
define void @tgt1() {
  call void @pure() nosync [ "deopt"(i8 0) ]
  ret void
}
