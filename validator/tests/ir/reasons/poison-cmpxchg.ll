; The LangRef does not say what a cmpxchg of poison stores.

define i8 @src() {
  ret i8 0
}

; EXPECT: unknown poison-cmpxchg
define i8 @tgt() {
  %a = alloca i8
  store i8 0, ptr %a
  %x = cmpxchg ptr %a, i8 poison, i8 0 monotonic monotonic
  %r = load i8, ptr %a
  ret i8 %r
}
