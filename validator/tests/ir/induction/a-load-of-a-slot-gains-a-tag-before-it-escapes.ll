; The tag binds the code that sees the slot later.
; EXPECT @f: unknown

define i32 @f(i1 %c, i32 %n)  {
entry:
%s = alloca i32, align 4
store i32 1, ptr %s
br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

%v = load i32, ptr %s
call void @use(i32 %v)
br label %latch
latch:
%i1 = add i32 %i, 1
%go = icmp ult i32 %i1, %n
br i1 %go, label %loop, label %exit
exit:
call void @keep(ptr %s)
ret i32 0
}

declare void @use(i32)
declare void @keep(ptr)
!90 = !{!"root"}
!91 = !{!"char", !90, i64 0}
!92 = !{!"int", !91, i64 0}
!93 = !{!"float", !91, i64 0}
!1 = !{!92, !92, i64 0}
!2 = !{!93, !93, i64 0}
!3 = !{!92, !92, i64 0, i64 1}

; TARGET

define i32 @f(i1 %c, i32 %n)  {
entry:
%s = alloca i32, align 4
store i32 1, ptr %s
br label %ph
ph:
br label %loop
loop:
%i = phi i32 [0, %ph], [%i1, %latch]

%v = load i32, ptr %s, !tbaa !2
call void @use(i32 %v)
br label %latch
latch:
%i1 = add i32 %i, 1
%go = icmp ult i32 %i1, %n
br i1 %go, label %loop, label %exit
exit:
call void @keep(ptr %s)
ret i32 0
}

declare void @use(i32)
declare void @keep(ptr)
!90 = !{!"root"}
!91 = !{!"char", !90, i64 0}
!92 = !{!"int", !91, i64 0}
!93 = !{!"float", !91, i64 0}
!1 = !{!92, !92, i64 0}
!2 = !{!93, !93, i64 0}
!3 = !{!92, !92, i64 0, i64 1}
