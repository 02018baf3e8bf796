; Whether the callee has UB does not depend on the attributes of its call.
; EXPECT @f: correct

declare void @ext0() willreturn memory(argmem: readwrite)

define void @f(i1 %c) {
entry:
  br i1 %c, label %bb1, label %bb2
bb1:
  call void @ext0() nounwind
  ret void
bb2:
  call void @ext0()
  ret void
}

; TARGET

declare void @ext0() #0

define void @f(i1 %c) {
entry:
  call void @ext0()
  ret void
}

attributes #0 = { willreturn memory(argmem: readwrite) }
