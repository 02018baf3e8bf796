; A callee may not return.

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
define i8 @src1(i8 noundef %x) {
  call void @any() nounwind willreturn
  %r = udiv i8 1, %x
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(i8 noundef %x) {
  %r = udiv i8 1, %x
  call void @any() nounwind willreturn
  ret i8 %r
}

; EXPECT: correct
define i8 @src2(i8 noundef %x) {
  call void @any() nounwind
  %r = udiv i8 1, %x
  ret i8 %r
}

; EXPECT: incorrect ub
define i8 @tgt2(i8 noundef %x) {
  %r = udiv i8 1, %x
  call void @any() nounwind
  ret i8 %r
}

; EXPECT: correct
define i8 @src3(i8 noundef %x) {
  call void @any() willreturn
  %r = udiv i8 1, %x
  ret i8 %r
}

; EXPECT: incorrect ub
define i8 @tgt3(i8 noundef %x) {
  %r = udiv i8 1, %x
  call void @any() willreturn
  ret i8 %r
}
