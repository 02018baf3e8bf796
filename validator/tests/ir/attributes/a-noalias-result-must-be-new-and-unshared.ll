; A noalias result must be new and unshared.

declare void @any()
declare void @take(ptr)
declare ptr @malloc(i64)
@g = global ptr null

; EXPECT: correct
define ptr @src1(ptr %p) {
  %r = call ptr @malloc(i64 1)
  ret ptr %r
}

; EXPECT: correct
define noalias ptr @tgt1(ptr %p) {
  %r = call ptr @malloc(i64 1)
  ret ptr %r
}

; EXPECT: correct
define ptr @src2(ptr %p) {
  ret ptr %p
}

; EXPECT: incorrect ub
define noalias ptr @tgt2(ptr %p) {
  ret ptr %p
}

; EXPECT: correct
define ptr @src3(ptr %p) {
  %r = call ptr @malloc(i64 1)
  store ptr %r, ptr @g
  ret ptr %r
}

; EXPECT: incorrect ub
define noalias ptr @tgt3(ptr %p) {
  %r = call ptr @malloc(i64 1)
  store ptr %r, ptr @g
  ret ptr %r
}
