; The store may not sink below it.
; EXPECT @f: unknown

@G = global ptr null

define i32 @f(i1 %c, i32 %n)  {
entry:
%s = alloca i32, align 4
store i32 1, ptr %s
fence release
br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

br label %latch
latch:
%i1 = add i32 %i, 1
%go = icmp ult i32 %i1, %n
br i1 %go, label %loop, label %exit
exit:
store atomic ptr %s, ptr @G monotonic, align 8
call void @g()
ret i32 0
}

declare void @g()

; TARGET

@G = global ptr null

define i32 @f(i1 %c, i32 %n)  {
entry:
%s = alloca i32, align 4
fence release
store i32 1, ptr %s
br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

br label %latch
latch:
%i1 = add i32 %i, 1
%go = icmp ult i32 %i1, %n
br i1 %go, label %loop, label %exit
exit:
store atomic ptr %s, ptr @G monotonic, align 8
call void @g()
ret i32 0
}

declare void @g()
