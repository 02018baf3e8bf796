; Dropping noalias from a result is no fault.

declare void @any()
declare void @take(ptr)
declare i8 @number(i8)
declare ptr @make()
declare i8 @pure(i8) memory(none) nounwind willreturn
declare i8 @reads() memory(read) nounwind willreturn
declare i8 @total(i8) memory(none) nounwind willreturn speculatable
declare i32 @personality(...)
@g = global i8 0

; EXPECT: correct
define ptr @src1() {
  %r = call noalias ptr @make()
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt1() {
  %r = call ptr @make()
  ret ptr %r
}

; EXPECT: correct
define ptr @src2() {
  %r = call ptr @make()
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt2() {
  %r = call noalias ptr @make()
  ret ptr %r
}
