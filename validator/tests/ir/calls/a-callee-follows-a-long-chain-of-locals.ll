; A callee follows a long chain of locals.

declare void @any()
declare void @take(ptr)
declare i8 @number(i8)
declare ptr @make()
declare i8 @pure(i8) memory(none) nounwind willreturn
declare i8 @reads() memory(read) nounwind willreturn
declare i8 @total(i8) memory(none) nounwind willreturn speculatable
declare i32 @personality(...)
@g = global i8 0

define void @src() {
  %s0 = alloca ptr
  %s1 = alloca ptr
  %s2 = alloca ptr
  %s3 = alloca ptr
  %s4 = alloca ptr
  %s5 = alloca ptr
  %s6 = alloca ptr
  %s7 = alloca ptr
  %s8 = alloca ptr
  store i8 1, ptr %s0
  store ptr %s0, ptr %s1
  store ptr %s1, ptr %s2
  store ptr %s2, ptr %s3
  store ptr %s3, ptr %s4
  store ptr %s4, ptr %s5
  store ptr %s5, ptr %s6
  store ptr %s6, ptr %s7
  store ptr %s7, ptr %s8
  call void @take(ptr %s8)
  ret void
}

; EXPECT test-only no-classes: incorrect
define void @tgt() {
  %s0 = alloca ptr
  %s1 = alloca ptr
  %s2 = alloca ptr
  %s3 = alloca ptr
  %s4 = alloca ptr
  %s5 = alloca ptr
  %s6 = alloca ptr
  %s7 = alloca ptr
  %s8 = alloca ptr
  store i8 2, ptr %s0
  store ptr %s0, ptr %s1
  store ptr %s1, ptr %s2
  store ptr %s2, ptr %s3
  store ptr %s3, ptr %s4
  store ptr %s4, ptr %s5
  store ptr %s5, ptr %s6
  store ptr %s6, ptr %s7
  store ptr %s7, ptr %s8
  call void @take(ptr %s8)
  ret void
}
