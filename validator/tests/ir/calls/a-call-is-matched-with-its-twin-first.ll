; The third call reads other memory, although it promises less.
; EXPECT @f: correct

declare i8 @ext0() memory(read)

define i8 @f(ptr %p) {
entry:
  %v0 = call noundef i8 @ext0() nounwind
  %v1 = call noundef i8 @ext0() nounwind
  store i8 %v1, ptr %p, align 4
  %v2 = call i8 @ext0()
  ret i8 %v1
}

; TARGET

declare i8 @ext0() #0

define i8 @f(ptr %p) {
entry:
  %v0 = call noundef i8 @ext0() #1
  store i8 %v0, ptr %p, align 4
  %v2 = call i8 @ext0()
  ret i8 %v0
}

attributes #0 = { memory(read) }
attributes #1 = { nounwind }
