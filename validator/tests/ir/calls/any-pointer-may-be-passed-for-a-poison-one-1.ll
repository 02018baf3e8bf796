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
declare void @fill(ptr) memory(argmem: readwrite)

; EXPECT: correct
define void @src1(ptr %a) {
  %p = getelementptr i8, ptr %a, i64 poison
  call void @fill(ptr %p)
  ret void
}

; EXPECT: unknown refined-pointer
define void @tgt1(ptr %a) {
  call void @fill(ptr poison)
  ret void
}

; EXPECT: correct
define void @src2(ptr %a) {
  %p = getelementptr i8, ptr %a, i64 poison
  call void @fill(ptr poison)
  ret void
}

; EXPECT: unknown refined-pointer
define void @tgt2(ptr %a) {
  call void @fill(ptr %a)
  ret void
}

; EXPECT: correct
define void @src3(ptr %a) {
  %p = getelementptr i8, ptr %a, i64 poison
  call void @fill(ptr %a)
  ret void
}

; EXPECT: incorrect
define void @tgt3(ptr %a) {
  call void @fill(ptr poison)
  ret void
}
