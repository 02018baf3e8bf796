; Both calls may give one object.
; EXPECT @f: incorrect

declare noalias ptr @alloc() memory(none) nounwind willreturn
define i32 @f(i1 %c, i32 %n)  {
entry:

br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

%p = call ptr @alloc()
store i32 0, ptr %p
%q = call ptr @alloc()
call void @use(i32 1)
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

declare noalias ptr @alloc() memory(none) nounwind willreturn
define i32 @f(i1 %c, i32 %n)  {
entry:

br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

%p = call ptr @alloc()
store i32 0, ptr %p
%q = call ptr @alloc()
call void @use(i32 2)
br label %latch
latch:
%i1 = add i32 %i, 1
%go = icmp ult i32 %i1, %n
br i1 %go, label %loop, label %exit
exit:
ret i32 0
}

declare void @use(i32)
