; %a may be the readonly parameter, and %b another pointer to the same place.
; EXPECT @f: unknown no-run-ends

@A = external global ptr
@B = external global ptr
declare void @tick(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @write(ptr)

define void @f(ptr noundef readonly %p, i32 noundef %n) {
entry:
  store ptr %p, ptr @A
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @tick(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 1000
  br i1 %again, label %loop, label %after
after:
  %a = load ptr, ptr @A, !noundef !{}
  %b = load ptr, ptr @B, !noundef !{}
  %x = load i8, ptr %a
  %y = load i8, ptr %b
  %same = icmp eq ptr %a, %b
  br i1 %same, label %call, label %exit
call:
  call void @write(ptr %b)
  br label %exit
exit:
  ret void
}

; TARGET

@A = external global ptr
@B = external global ptr
declare void @tick(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @write(ptr)

define void @f(ptr noundef readonly %p, i32 noundef %n) {
entry:
  store ptr %p, ptr @A
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @tick(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 1000
  br i1 %again, label %loop, label %after
after:
  %a = load ptr, ptr @A, !noundef !{}
  %b = load ptr, ptr @B, !noundef !{}
  %x = load i8, ptr %a
  %y = load i8, ptr %b
  %same = icmp eq ptr %a, %b
  br i1 %same, label %call, label %exit
call:
  call void @write(ptr %a)
  br label %exit
exit:
  ret void
}
