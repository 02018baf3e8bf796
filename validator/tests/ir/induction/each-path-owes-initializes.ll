; What the target claims on entry is owed on every path of the first segment.
; EXPECT @f: incorrect

define i32 @f(ptr  %p, i1 %c, i32 %n)  {
entry:
br i1 %c, label %t, label %j
t:
br label %j
j:
%k = phi i32 [1, %t], [2, %entry]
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
ret i32 %k
}

; TARGET

define i32 @f(ptr initializes((0,4)) %p, i1 %c, i32 %n)  {
entry:
%k = select i1 %c, i32 1, i32 2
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
ret i32 %k
}
