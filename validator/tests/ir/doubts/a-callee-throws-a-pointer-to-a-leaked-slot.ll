; Only the source returns a byte of a pointer to the slot, so only there does the slot count as leaked.
; EXPECT @outer: correct | unknown leaked-address

define internal i8 @first(ptr byval({ i32 }) %p) {
entry:
  %v0 = load i8, ptr %p, align 4
  ret i8 %v0
}

declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)

declare void @keep(ptr)

declare void @may_throw() memory(argmem: readwrite, inaccessiblemem: readwrite)

define void @outer() {
entry:
  %v0 = alloca [4 x i8], align 8
  call void @llvm.memset.p0.i32(ptr %v0, i8 0, i32 0, i1 false)
  call void @keep(ptr %v0)
  %v1 = call i8 @first(ptr byval({ i32 }) %v0)
  call void @may_throw()
  ret void
}

; TARGET

define internal void @first(ptr byval({ i32 }) %p) {
entry:
  %v0 = load i8, ptr %p, align 4
  ret void
}

declare void @llvm.memset.p0.i32(ptr writeonly captures(none), i8, i32, i1 immarg) #0

declare void @keep(ptr)

declare void @may_throw() #1

define void @outer() {
entry:
  %v0 = alloca [4 x i8], align 8
  call void @llvm.memset.p0.i32(ptr %v0, i8 0, i32 0, i1 false)
  call void @keep(ptr %v0)
  call void @first(ptr byval({ i32 }) %v0)
  call void @may_throw()
  ret void
}

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: write) }
attributes #1 = { memory(argmem: readwrite, inaccessiblemem: readwrite) }
