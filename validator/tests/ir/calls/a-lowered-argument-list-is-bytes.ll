; Clang reads a `va_list` by itself, or hands it on.

target triple = "x86_64-unknown-linux-gnu"

declare void @print(ptr)

define i32 @src1(...) {
  %list = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  %a = load i32, ptr %list
  %b = load i32, ptr %list
  call void @print(ptr %list)
  ret i32 %b
}

; EXPECT: correct
define i32 @tgt1a(...) {
  %list = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  %a = load i32, ptr %list
  call void @print(ptr %list)
  ret i32 %a
}

; EXPECT: incorrect
define i32 @tgt1b(...) {
  %list = alloca [24 x i8], align 16
  %a = load i32, ptr %list
  call void @llvm.va_start.p0(ptr %list)
  call void @print(ptr %list)
  ret i32 %a
}
