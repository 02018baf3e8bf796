; Indirect calls.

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
define void @src1(i1 noundef %c, ptr noundef %f) {
  %p = select i1 %c, ptr @any, ptr %f
  call void %p()
  ret void
}

; EXPECT: correct
define void @tgt1a(i1 noundef %c, ptr noundef %f) {
  br i1 %c, label %a, label %b
a:
  call void @any()
  ret void
b:
  call void %f()
  ret void
}

; EXPECT: incorrect
define void @tgt1b(i1 noundef %c, ptr noundef %f) {
  call void @any()
  ret void
}

; EXPECT: correct
define void @src2(ptr noundef %f) {
  call void %f()
  ret void
}

; EXPECT: incorrect calls
define void @tgt2(ptr noundef %f) {
  call fastcc void %f()
  ret void
}
