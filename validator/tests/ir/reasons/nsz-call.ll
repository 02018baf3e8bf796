; From LLVM 23, nsz on a call may change the signs of its arguments.

declare half @f(half)

define half @src(half noundef %x) {
  %r = call half @f(half %x)
  ret half %r
}

; EXPECT llvm=23: unknown nsz-call
define half @tgt(half noundef %x) {
  %r = call nsz half @f(half %x)
  ret half %r
}
