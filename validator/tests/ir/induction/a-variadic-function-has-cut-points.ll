; Where the front end has lowered `va_arg`, a list is only memory.

target triple = "x86_64-unknown-linux-gnu"

declare void @take(ptr, i32)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)

define void @src(i32 noundef %n, ...) {
entry:
  %list = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %w = mul i32 %i, 2
  call void @take(ptr %list, i32 %w)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

; Only arithmetic changes.
; EXPECT no-undef smt-to=300: correct
define void @tgt_0(i32 noundef %n, ...) {
entry:
  %list = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %w = shl i32 %i, 1
  call void @take(ptr %list, i32 %w)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

; The list is not started.
; EXPECT no-undef smt-to=300: incorrect | bounded | unknown
define void @tgt_1(i32 noundef %n, ...) {
entry:
  %list = alloca [24 x i8], align 16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %w = mul i32 %i, 2
  call void @take(ptr %list, i32 %w)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  call void @llvm.va_end.p0(ptr %list)
  ret void
}
