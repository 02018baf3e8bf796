; A load is not known to pass an acquire.

@flag = external global i8
@data = external global i8

; EXPECT: correct
define i8 @src1(ptr noundef %p) {
  %a = load i8, ptr @data
  %f = load atomic i8, ptr @flag monotonic, align 1
  %b = load i8, ptr @data
  ret i8 %b
}

; EXPECT: correct
define i8 @tgt1(ptr noundef %p) {
  %a = load i8, ptr @data
  %f = load atomic i8, ptr @flag monotonic, align 1
  %b = load i8, ptr @data
  ret i8 %a
}

; EXPECT: correct
define i8 @src2(ptr noundef %p) {
  %a = load i8, ptr @data
  %f = load atomic i8, ptr @flag acquire, align 1
  %b = load i8, ptr @data
  ret i8 %b
}

; EXPECT: unknown thread-ordering
define i8 @tgt2(ptr noundef %p) {
  %a = load i8, ptr @data
  %f = load atomic i8, ptr @flag acquire, align 1
  %b = load i8, ptr @data
  ret i8 %a
}
