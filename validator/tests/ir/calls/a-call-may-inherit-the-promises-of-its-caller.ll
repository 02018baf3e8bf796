; A call may inherit the promises of its caller.

declare void @next(ptr)

define void @src1(ptr readonly %p) {
  call void @next(ptr %p)
  ret void
}

; EXPECT: correct
define void @tgt1(ptr readonly %p) {
  call void @next(ptr readonly %p)
  ret void
}

define void @src2(ptr %p) memory(read, inaccessiblemem: readwrite) {
  call void @next(ptr %p)
  ret void
}

; EXPECT: correct
define void @tgt2(ptr %p) memory(read, inaccessiblemem: readwrite) {
  call void @next(ptr readonly %p)
  ret void
}

define void @src3(ptr %p) {
  call void @next(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @tgt3(ptr %p) {
  call void @next(ptr readonly %p)
  ret void
}
