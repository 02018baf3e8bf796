; Only a speculatable call may be hoisted.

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
define i8 @src1(i1 noundef %c, i8 noundef %x) {
  br i1 %c, label %a, label %b
a:
  %r = call i8 @total(i8 %x)
  ret i8 %r
b:
  ret i8 0
}

; EXPECT: correct
define i8 @tgt1(i1 noundef %c, i8 noundef %x) {
  %v = call i8 @total(i8 %x)
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}

; EXPECT: correct
define i8 @src2(i1 noundef %c, i8 noundef %x) {
  br i1 %c, label %a, label %b
a:
  %r = call i8 @pure(i8 %x)
  ret i8 %r
b:
  ret i8 0
}

; EXPECT: incorrect ub
define i8 @tgt2(i1 noundef %c, i8 noundef %x) {
  %v = call i8 @pure(i8 %x)
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}
