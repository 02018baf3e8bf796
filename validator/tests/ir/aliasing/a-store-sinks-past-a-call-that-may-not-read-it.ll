; The call does the same whatever the `noalias` memory holds.
; EXPECT @f: correct

declare void @ext0() memory(read)

define void @f(ptr noalias %p, i1 %c) {
entry:
  br i1 %c, label %bb1, label %bb2
bb1:
  store i8 0, ptr %p, align 8
  call void @ext0() nounwind
  br label %bb3
bb2:
  store i8 0, ptr %p, align 8
  br label %bb3
bb3:
  ret void
}

; TARGET

declare void @ext0() #0

define void @f(ptr noalias %p, i1 %c) {
entry:
  br i1 %c, label %bb1, label %bb2
bb1:
  call void @ext0() #1
  br label %bb3
bb2:
  br label %bb3
bb3:
  store i8 0, ptr %p, align 8
  ret void
}

attributes #0 = { memory(read) }
attributes #1 = { nounwind }
