; The source's load is already more aligned than its slot.

declare void @llvm.memcpy.p0.p0.i8(ptr, ptr, i8, i1)
declare void @fill(ptr captures(none)) nounwind memory(argmem: readwrite)

define i8 @src() {
  %a = alloca i32, align 4
  %b = alloca i32, align 4
  call void @fill(ptr %a)
  call void @llvm.memcpy.p0.p0.i8(ptr %b, ptr %a, i8 4, i1 false)
  call void @fill(ptr %b)
  %v = load i8, ptr %b, align 8
  ret i8 %v
}

; EXPECT: correct | unknown
define i8 @tgt() {
  %a = alloca i32, align 4
  %b = alloca i32, align 4
  call void @fill(ptr %b)
  call void @fill(ptr %b)
  %v = load i8, ptr %b, align 8
  ret i8 %v
}
