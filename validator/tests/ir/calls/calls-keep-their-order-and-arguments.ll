; Calls keep their order and arguments.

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
define void @src() {
  call i8 @number(i8 1)
  call i8 @number(i8 undef)
  ret void
}

; EXPECT: correct
define void @tgt1() {
  call i8 @number(i8 1)
  call i8 @number(i8 2)
  ret void
}

; EXPECT: incorrect calls
define void @tgt2() {
  call i8 @number(i8 2)
  call i8 @number(i8 1)
  ret void
}

; EXPECT: incorrect calls
define void @tgt3() {
  call i8 @number(i8 1)
  ret void
}
