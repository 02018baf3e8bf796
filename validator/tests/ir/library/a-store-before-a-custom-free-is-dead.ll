; A deallocator that may read memory does not read what it frees.
; EXPECT @f: correct

declare void @ext(ptr allocptr) allockind("free")

define void @f(ptr %p, i8 %x) {
entry:
  store i8 %x, ptr %p, align 8
  call void @ext(ptr %p)
  ret void
}

; TARGET

declare void @ext(ptr allocptr) #0

define void @f(ptr %p, i8 %x) {
entry:
  call void @ext(ptr %p)
  ret void
}

attributes #0 = { allockind("free") }
