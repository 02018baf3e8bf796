; Calls without effects merge.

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
  %a = call i8 @pure(i8 %x)
  call void @any()
  %b = call i8 @pure(i8 %x)
  %r = sub i8 %a, %b
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(i8 noundef %x) {
  call void @any()
  ret i8 0
}

; EXPECT: correct
define i8 @src2(i8 noundef %x) {
  %a = call i8 @reads()
  %b = call i8 @reads()
  %r = sub i8 %a, %b
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt2(i8 noundef %x) {
  ret i8 0
}

; EXPECT: correct
define i8 @src3(i8 noundef %x) {
  %a = call i8 @reads()
  store i8 1, ptr @g
  %b = call i8 @reads()
  %r = sub i8 %a, %b
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt3(i8 noundef %x) {
  store i8 1, ptr @g
  ret i8 0
}
