; The callee cannot read through %p what it writes through %q.
; EXPECT @f: correct

declare void @ext0(ptr initializes((0, 12)), ptr) nounwind memory(argmem: readwrite)

define void @f(ptr noalias %p, ptr %q) {
entry:
  store i8 1, ptr %q, align 4
  call void @ext0(ptr %q, ptr %p)
  ret void
}

; TARGET

declare void @ext0(ptr initializes((0, 12)), ptr) #0

define void @f(ptr noalias %p, ptr %q) {
entry:
  call void @ext0(ptr %q, ptr %p)
  ret void
}

attributes #0 = { nounwind memory(argmem: readwrite) }
