; Only escaped locals are in reach.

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
define i8 @src1(ptr noundef %p) {
  %a = alloca i8
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(ptr noundef %p) {
  call void @any()
  ret i8 1
}

; EXPECT: correct
define i8 @src2(ptr noundef %p) {
  %a = alloca i8
  call void @take(ptr captures(none) %a)
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt2(ptr noundef %p) {
  %a = alloca i8
  call void @take(ptr captures(none) %a)
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 1
}

; EXPECT: correct
define i8 @src3(ptr noundef %p) {
  %a = alloca i8
  call void @take(ptr %a)
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt3(ptr noundef %p) {
  %a = alloca i8
  call void @take(ptr %a)
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 1
}

; EXPECT: correct
define i8 @src4(ptr noundef %p) {
  %a = alloca i8
  store ptr %a, ptr %p
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt4(ptr noundef %p) {
  %a = alloca i8
  store ptr %a, ptr %p
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 1
}
