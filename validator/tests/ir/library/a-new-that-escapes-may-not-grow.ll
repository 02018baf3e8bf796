; The caller tells `delete` the size.

target triple = "x86_64-unknown-linux-gnu"

define ptr @src() {
  %p = call ptr @_Znwm(i64 16) #1
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt() {
  %p = call ptr @_Znwm(i64 32) #1
  ret ptr %p
}

declare nonnull ptr @_Znwm(i64) #0
attributes #0 = { nobuiltin }
attributes #1 = { builtin }
