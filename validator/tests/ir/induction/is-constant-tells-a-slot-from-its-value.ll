; So a value cannot stand for the slot.
; EXPECT @f: incorrect

define i32 @f(i1 %c, i32 %n)  {
entry:
%z = alloca i32, align 4
store i32 0, ptr %z, align 4

br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

%b = call i1 @llvm.is.constant.i32(i32 5)
%v = zext i1 %b to i32
call void @use(i32 %v)
br label %latch
latch:
%i1 = add i32 %i, 1
%go = icmp ult i32 %i1, %n
br i1 %go, label %loop, label %exit
exit:
ret i32 0
}

declare void @use(i32)

; TARGET

define i32 @f(i1 %c, i32 %n)  {
entry:
%z = alloca i32, align 4
store i32 0, ptr %z, align 4
%s = alloca i32, align 4
store i32 5, ptr %s, align 4
br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

%l = load i32, ptr %s, align 4
%b = call i1 @llvm.is.constant.i32(i32 %l)
%v = zext i1 %b to i32
call void @use(i32 %v)
br label %latch
latch:
%i1 = add i32 %i, 1
%go = icmp ult i32 %i1, %n
br i1 %go, label %loop, label %exit
exit:
ret i32 0
}

declare void @use(i32)
