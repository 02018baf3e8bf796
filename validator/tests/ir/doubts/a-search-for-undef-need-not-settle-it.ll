; A search for undef need not settle it.

@s = constant i8 0
declare ptr @strchr(ptr, i32)

define i1 @src(i32 %x) {
  %p = call ptr @strchr(ptr @s, i32 %x)
  %r = icmp ne ptr %p, null
  ret i1 %r
}

; EXPECT: unknown undef-inputs poison-search
define i1 @tgt1(i32 %x) {
  %c = trunc i32 %x to i8
  %r = icmp eq i8 %c, 0
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt2(i32 %x) {
  %r = icmp eq i32 %x, 0
  ret i1 %r
}
