; A callee does not use provenance that its argument gained.

declare void @use(ptr) memory(argmem: readwrite, inaccessiblemem: readwrite)

define i8 @src(ptr noundef %p) {
  %a = getelementptr i8, ptr null, i64 1
  call void @use(ptr %a)
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: unknown refined-pointer
define i8 @tgt1(ptr noundef %p) {
  call void @use(ptr inttoptr (i64 1 to ptr))
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(ptr noundef %p) {
  call void @use(ptr inttoptr (i64 2 to ptr))
  %r = load i8, ptr %p
  ret i8 %r
}
