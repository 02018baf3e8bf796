; A callee changes an internal global by calling back, or by letting another thread do so.

declare void @any()
@own = internal global i8 0

define i8 @src1() {
  store i8 1, ptr @own
  call void @any() nocallback nosync
  %r = load i8, ptr @own
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1() {
  store i8 1, ptr @own
  call void @any() nocallback nosync
  ret i8 1
}

define i8 @src2() {
  store i8 1, ptr @own
  call void @any() nocallback
  %r = load i8, ptr @own
  ret i8 %r
}

; EXPECT: incorrect value
define i8 @tgt2() {
  store i8 1, ptr @own
  call void @any() nocallback
  ret i8 1
}
