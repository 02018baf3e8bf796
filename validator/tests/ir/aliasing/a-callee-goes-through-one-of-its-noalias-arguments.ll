; Whichever of the two it writes through, that keeps it off %p.
; EXPECT @f: correct

declare void @ext0(ptr, ptr) memory(argmem: readwrite, inaccessiblemem: readwrite)

define i8 @f(ptr %p, i8 %x, ptr noalias %q, ptr noalias %r) {
entry:
  store i8 %x, ptr %p, align 4
  call void @ext0(ptr %q, ptr %r)
  %v0 = load i8, ptr %p, align 4
  ret i8 %v0
}

; TARGET

declare void @ext0(ptr, ptr) #0

define i8 @f(ptr %p, i8 %x, ptr noalias %q, ptr noalias %r) {
entry:
  store i8 %x, ptr %p, align 4
  call void @ext0(ptr %q, ptr %r)
  ret i8 %x
}

attributes #0 = { memory(argmem: readwrite, inaccessiblemem: readwrite) }
