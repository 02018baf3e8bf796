; The operands of a bundle are arguments, and `deopt` reads memory whatever the callee does.

declare void @g()
declare void @idle() memory(none) nounwind willreturn
@state = global i32 0

define void @src1(i32 noundef %x) {
  %y = add i32 %x, 0
  call void @g() ["deopt"(i32 %y)]
  ret void
}

; EXPECT: correct
define void @tgt1a(i32 noundef %x) {
  call void @g() ["deopt"(i32 %x)]
  ret void
}

; EXPECT: incorrect calls
define void @tgt1b(i32 noundef %x) {
  call void @g() ["deopt"(i32 0)]
  ret void
}

; EXPECT: incorrect calls
define void @tgt1c(i32 noundef %x) {
  call void @g()
  ret void
}

define void @src2() {
  store i32 1, ptr @state
  call void @idle() ["deopt"()]
  store i32 2, ptr @state
  ret void
}

; EXPECT: incorrect
define void @tgt2() {
  call void @idle() ["deopt"()]
  store i32 2, ptr @state
  ret void
}

define void @src3(ptr noundef %f) {
  call void %f() ["kcfi"(i32 1)]
  ret void
}

; EXPECT: unknown operand-bundle
define void @tgt3(ptr noundef %f) {
  call void %f()
  ret void
}
