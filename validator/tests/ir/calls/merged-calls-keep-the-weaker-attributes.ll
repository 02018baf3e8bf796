; The source assumes its own attributes.
; EXPECT @f: correct

declare void @ext0(ptr)

define void @f(ptr %p, i1 %c) {
entry:
  store i8 0, ptr %p, align 4
  br i1 %c, label %bb1, label %bb2
bb1:
  call void @ext0(ptr %p) memory(argmem: readwrite, inaccessiblemem: readwrite)
  ret void
bb2:
  call void @ext0(ptr %p)
  ret void
}

; TARGET

declare void @ext0(ptr)

define void @f(ptr %p, i1 %c) {
entry:
  store i8 0, ptr %p, align 4
  call void @ext0(ptr %p)
  ret void
}
