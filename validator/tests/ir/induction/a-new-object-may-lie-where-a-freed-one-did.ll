; So their addresses may be equal.
; EXPECT @f: incorrect

declare noalias ptr @malloc(i64)
declare void @free(ptr)
declare noalias ptr @realloc(ptr, i64)

define i32 @f(i1 %c, i32 %n)  {
entry:

br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

%p = call ptr @get()
store i32 0, ptr %p
call void @free(ptr %p)
%q = call ptr @malloc(i64 4)
store i32 1, ptr %q
%e = icmp eq ptr %p, %q
%v = zext i1 %e to i32
call void @use(i32 0)
br label %latch
latch:
%i1 = add i32 %i, 1
%go = icmp ult i32 %i1, %n
br i1 %go, label %loop, label %exit
exit:
ret i32 0
}

declare void @use(i32)
declare ptr @get()

; TARGET

declare noalias ptr @malloc(i64)
declare void @free(ptr)
declare noalias ptr @realloc(ptr, i64)

define i32 @f(i1 %c, i32 %n)  {
entry:

br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

%p = call ptr @get()
store i32 0, ptr %p
call void @free(ptr %p)
%q = call ptr @malloc(i64 4)
store i32 1, ptr %q
%e = icmp eq ptr %p, %q
%v = zext i1 %e to i32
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
declare ptr @get()
