; Both pointers reach one object.
; EXPECT @f: incorrect

define i8 @f(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  store i8 1, ptr %p, align 1
  store i8 2, ptr %q, align 1
  %v = load i8, ptr %p, align 1
  ret i8 %v
}

; TARGET

define i8 @f(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  store i8 1, ptr %p, align 1
  store i8 2, ptr %q, align 1
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %p, ptr %q) ]
  %v = load i8, ptr %p, align 1
  ret i8 %v
}

declare void @llvm.assume(i1)
