; It binds only the runs that make it.
; EXPECT @f: unknown

define i32 @f(ptr %p, i1 %c, i32 %n)  {
entry:

br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

call void @use(i32 %i)
br label %latch
latch:
%i1 = add i32 %i, 1
%go = icmp ult i32 %i1, %n
br i1 %go, label %loop, label %exit
exit:
br i1 %c, label %t, label %j
t:
%iv = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
br label %j
j:
ret i32 0
}

declare void @use(i32)

; TARGET

define i32 @f(ptr %p, i1 %c, i32 %n)  {
entry:

br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

call void @use(i32 %i)
br label %latch
latch:
%i1 = add i32 %i, 1
%go = icmp ult i32 %i1, %n
br i1 %go, label %loop, label %exit
exit:

%iv = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
%fc = freeze i1 %c
ret i32 0
}

declare void @use(i32)
