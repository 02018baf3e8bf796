; No declaration says otherwise.
; EXPECT @f: incorrect

declare  i32 @memcmp(ptr, ptr, i64)
define i32 @f(ptr %p, ptr %q, i1 %c, i32 %n)  {
entry:

br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

%v = call i32 @memcmp(ptr %p, ptr %q, i64 4)
call void @use(i32 %i)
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

declare noundef i32 @memcmp(ptr, ptr, i64)
define i32 @f(ptr %p, ptr %q, i1 %c, i32 %n)  {
entry:

br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

%v = call i32 @memcmp(ptr %p, ptr %q, i64 4)
call void @use(i32 %i)
br label %latch
latch:
%i1 = add i32 %i, 1
%go = icmp ult i32 %i1, %n
br i1 %go, label %loop, label %exit
exit:
ret i32 0
}

declare void @use(i32)
