; Unwinding.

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
define void @src1() personality ptr @personality {
  invoke void @any() nounwind to label %a unwind label %b
a:
  ret void
b:
  %e = landingpad {ptr, i32} cleanup
  store i8 1, ptr @g
  resume {ptr, i32} %e
}

; EXPECT: correct
define void @tgt1() personality ptr @personality {
  call void @any() nounwind
  ret void
}

; EXPECT: correct
define void @src2() personality ptr @personality {
  invoke void @any()  to label %a unwind label %b
a:
  ret void
b:
  %e = landingpad {ptr, i32} cleanup
  store i8 1, ptr @g
  resume {ptr, i32} %e
}

; EXPECT: incorrect
define void @tgt2a() personality ptr @personality {
  call void @any()
  ret void
}

; EXPECT: incorrect
define void @tgt2b() personality ptr @personality {
  invoke void @any()  to label %a unwind label %b
a:
  ret void
b:
  %e = landingpad {ptr, i32} cleanup
  store i8 1, ptr @g
  ret void
}
