; All that the callee writes is dead.
; EXPECT @f: correct

declare void @ext0(ptr readonly, ptr) nounwind memory(argmem: readwrite)

define void @f(ptr %p, ptr dead_on_return %q) {
entry:
  call void @ext0(ptr %p, ptr %q) willreturn
  ret void
}

; TARGET

declare void @ext0(ptr readonly, ptr) #0

define void @f(ptr %p, ptr dead_on_return %q) {
entry:
  ret void
}

attributes #0 = { nounwind memory(argmem: readwrite) }
