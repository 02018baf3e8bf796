; The range ends past the slot, so a callee that returns has UB.
; EXPECT @f: correct

declare void @ext0(ptr writeonly captures(none) initializes((0, 8))) nounwind

define i8 @f(i8 %x) {
entry:
  %v0 = alloca [8 x i8], align 4
  store i8 %x, ptr %v0, align 4
  %v1 = getelementptr i8, ptr %v0, i64 1
  call void @ext0(ptr %v1)
  %v2 = load i8, ptr %v0, align 4
  ret i8 %v2
}

; TARGET

declare void @ext0(ptr writeonly captures(none) initializes((0, 8))) #0

define i8 @f(i8 %x) {
entry:
  %v0 = alloca [8 x i8], align 4
  %v1 = getelementptr i8, ptr %v0, i64 1
  call void @ext0(ptr %v1)
  %v2 = load i8, ptr %v0, align 4
  ret i8 %v2
}

attributes #0 = { nounwind }
