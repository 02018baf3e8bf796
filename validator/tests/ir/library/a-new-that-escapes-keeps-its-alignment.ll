; The caller tells `delete` the alignment.

target triple = "x86_64-unknown-linux-gnu"

define ptr @src() {
  %p = call ptr @_ZnwmSt11align_val_t(i64 64, i64 32) #1
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt() {
  %p = call ptr @_ZnwmSt11align_val_t(i64 64, i64 64) #1
  ret ptr %p
}

declare nonnull ptr @_ZnwmSt11align_val_t(i64, i64) #0
attributes #0 = { nobuiltin }
attributes #1 = { builtin }
