; A callee may call back and change internal globals.

declare void @any()
declare void @take(ptr)
declare i8 @number(i8)
declare ptr @make()
declare i8 @pure(i8) memory(none) nounwind willreturn
declare i8 @reads() memory(read) nounwind willreturn
declare i8 @total(i8) memory(none) nounwind willreturn speculatable
declare i32 @personality(...)
@g = global i8 0
@own = internal global i8 0

; EXPECT: correct
define i8 @src() {
  store i8 1, ptr @own
  call void @any() nocallback
  %r = load i8, ptr @own
  ret i8 %r
}

; EXPECT: unknown no-callback
define i8 @tgt() {
  store i8 1, ptr @own
  call void @any() nocallback
  %r = load i8, ptr @own
  ret i8 1
}
