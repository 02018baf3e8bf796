; The call does the same whatever was stored through %p.
; EXPECT @f: correct

declare void @ext0(ptr)

define void @f(ptr dead_on_return noalias %p, ptr noalias %q) {
entry:
  store i8 0, ptr %p, align 4
  call void @ext0(ptr %q) memory(argmem: readwrite)
  ret void
}

; TARGET

declare void @ext0(ptr)

define void @f(ptr dead_on_return noalias %p, ptr noalias %q) {
entry:
  call void @ext0(ptr %q) #0
  ret void
}

attributes #0 = { memory(argmem: readwrite) }
