; The call does the same whatever was stored through %p.
; EXPECT @f: correct

declare void @ext0(ptr) nounwind willreturn memory(argmem: readwrite)

define void @f(ptr dead_on_return %p, ptr noalias %q) {
entry:
  store i8 0, ptr %p, align 8
  call void @ext0(ptr %q)
  ret void
}

; TARGET

declare void @ext0(ptr) #0

define void @f(ptr dead_on_return %p, ptr noalias %q) {
entry:
  call void @ext0(ptr %q)
  ret void
}

attributes #0 = { nounwind willreturn memory(argmem: readwrite) }
