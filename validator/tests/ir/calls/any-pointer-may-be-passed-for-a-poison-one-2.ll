; Any pointer may be passed for a poison one.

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
define i8 @src1(i64 noundef %i) {
  %a = alloca i8
  store i8 1, ptr %a
  %p = getelementptr inbounds i8, ptr %a, i64 %i
  call void @take(ptr %p)
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1a(i64 noundef %i) {
  %a = alloca i8
  store i8 1, ptr %a
  %p = getelementptr  i8, ptr %a, i64 %i
  call void @take(ptr %p)
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt1b(i64 noundef %i) {
  %a = alloca i8
  store i8 1, ptr %a
  %p = getelementptr inbounds i8, ptr %a, i64 %i
  call void @take(ptr noundef %p)
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: correct
define i8 @src2(i64 noundef %i) {
  %a = alloca i8
  store i8 1, ptr %a
  %p = getelementptr  i8, ptr %a, i64 %i
  call void @take(ptr %p)
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(i64 noundef %i) {
  %a = alloca i8
  store i8 1, ptr %a
  %p = getelementptr inbounds i8, ptr %a, i64 %i
  call void @take(ptr %p)
  %r = load i8, ptr %a
  ret i8 %r
}
