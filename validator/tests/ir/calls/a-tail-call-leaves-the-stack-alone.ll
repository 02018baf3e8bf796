; A tail call leaves the stack alone.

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
define void @src1() {
  %a = alloca i8
  call void @take(ptr %a)
  ret void
}

; EXPECT: incorrect
define void @tgt1() {
  %a = alloca i8
  tail call void @take(ptr %a)
  ret void
}

; EXPECT: correct
define void @src2(ptr %p) {
  call void @take(ptr %p)
  ret void
}

; EXPECT: correct
define void @tgt2(ptr %p) {
  tail call void @take(ptr %p)
  ret void
}
