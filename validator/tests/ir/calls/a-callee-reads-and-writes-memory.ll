; A callee reads and writes memory.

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
define i8 @src1() {
  store i8 1, ptr @g
  call void @any()
  %r = load i8, ptr @g
  store i8 2, ptr @g
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt1a() {
  store i8 1, ptr @g
  call void @any()
  %r = load i8, ptr @g
  store i8 2, ptr @g
  ret i8 1
}

; EXPECT: incorrect
define i8 @tgt1b() {
  call void @any()
  %r = load i8, ptr @g
  store i8 2, ptr @g
  ret i8 %r
}

; EXPECT: correct
define i8 @src2() {
  store i8 1, ptr @g
  call i8 @reads()
  %r = load i8, ptr @g
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt2() {
  store i8 1, ptr @g
  ret i8 1
}
