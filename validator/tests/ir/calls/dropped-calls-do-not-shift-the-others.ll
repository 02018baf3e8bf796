; Calls are matched among those of their callee.
; EXPECT @f: correct

declare void @ext0()
declare void @ext1(ptr) nounwind willreturn memory(argmem: readwrite)

define void @f(ptr noundef %p) {
entry:
  call void @ext0() memory(read) nounwind willreturn
  call void @ext0() memory(read) nounwind willreturn
  call void @ext1(ptr %p)
  call void @ext1(ptr %p)
  ret void
}

; TARGET

declare void @ext0()
declare void @ext1(ptr) #0

define void @f(ptr noundef %p) {
entry:
  call void @ext1(ptr %p)
  call void @ext1(ptr %p)
  ret void
}

attributes #0 = { nounwind willreturn memory(argmem: readwrite) }
