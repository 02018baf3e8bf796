; The first trip runs on the object as the call left it.
; EXPECT @f: unknown

declare void @h() nofree willreturn nounwind
define i32 @f(ptr %p, ptr %o, i1 %c, i32 %n)  {
entry:

call void @h()
br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

%w = load i32, ptr %p, align 4
store i32 %w, ptr %o
br label %latch
latch:
%i1 = add i32 %i, 1
%go = icmp ult i32 %i1, %n
br i1 %go, label %loop, label %exit
exit:
ret i32 0
}

; TARGET

declare void @h() nofree willreturn nounwind
define i32 @f(ptr %p, ptr %o, i1 %c, i32 %n)  {
entry:
%v = load i32, ptr %p, align 4
call void @h()
br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

%w = load i32, ptr %p, align 4
store i32 %w, ptr %o
br label %latch
latch:
%i1 = add i32 %i, 1
%go = icmp ult i32 %i1, %n
br i1 %go, label %loop, label %exit
exit:
ret i32 0
}
