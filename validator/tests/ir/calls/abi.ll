; How values are passed may neither be added nor dropped, at a definition or at a call.

declare void @takes(i8 signext)

; EXPECT: correct
define zeroext i8 @src(i8 signext %x, ptr inreg %p) {
  ret i8 %x
}

; EXPECT: incorrect global
define i8 @dropped_from_result(i8 signext %x, ptr inreg %p) {
  ret i8 %x
}

; EXPECT: incorrect global
define zeroext i8 @moved(i8 inreg signext %x, ptr %p) {
  ret i8 %x
}

; EXPECT: incorrect global
define fastcc zeroext i8 @other_convention(i8 signext %x, ptr inreg %p) {
  ret i8 %x
}

; EXPECT: correct
define void @src_indirect(ptr noundef %f, i8 %x) {
  call void %f(i8 zeroext %x)
  call void %f(i8 signext %x)
  ret void
}

; EXPECT: incorrect calls
define void @swapped(ptr noundef %f, i8 %x) {
  call void %f(i8 signext %x)
  call void %f(i8 zeroext %x)
  ret void
}

; EXPECT: correct
define void @src_direct(i8 %x) {
  call void @takes(i8 signext %x)
  ret void
}

; EXPECT: unknown calling-convention
define void @left_to_the_declaration(i8 %x) {
  call void @takes(i8 %x)
  ret void
}

; EXPECT: correct
define internal i8 @src_local(i8 %x) {
  ret i8 %x
}

; EXPECT: correct
define internal fastcc i8 @its_callers_are_judged_by_their_calls(i8 %x) {
  ret i8 %x
}
