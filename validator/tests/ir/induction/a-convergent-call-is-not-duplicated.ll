; The threads of the two ways no longer meet.
; EXPECT @f: incorrect calls

declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
declare void @bar() convergent nounwind
define void @f(i1 noundef %c) convergent {
  br i1 %c, label %a, label %b
a:
  call void @tick(i32 1)
  br label %pre.1
pre.1:
  br label %h.1
h.1:
  %i.1 = phi i32 [0, %pre.1], [%n.1, %h.1]
  call void @tick(i32 %i.1)
  %n.1 = add i32 %i.1, 1
  %c.1 = icmp ult i32 %n.1, 1000
  br i1 %c.1, label %h.1, label %x.1
x.1:
  br label %j
b:
  call void @tick(i32 2)
  br label %pre.2
pre.2:
  br label %h.2
h.2:
  %i.2 = phi i32 [0, %pre.2], [%n.2, %h.2]
  call void @tick(i32 %i.2)
  %n.2 = add i32 %i.2, 1
  %c.2 = icmp ult i32 %n.2, 1000
  br i1 %c.2, label %h.2, label %x.2
x.2:
  br label %j
j:
  call void @bar()
  ret void
}

; TARGET

declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
declare void @bar() convergent nounwind
define void @f(i1 noundef %c) convergent {
  br i1 %c, label %a, label %b
a:
  call void @tick(i32 1)
  br label %pre.1
pre.1:
  br label %h.1
h.1:
  %i.1 = phi i32 [0, %pre.1], [%n.1, %h.1]
  call void @tick(i32 %i.1)
  %n.1 = add i32 %i.1, 1
  %c.1 = icmp ult i32 %n.1, 1000
  br i1 %c.1, label %h.1, label %x.1
x.1:
  call void @bar()
  ret void
b:
  call void @tick(i32 2)
  br label %pre.2
pre.2:
  br label %h.2
h.2:
  %i.2 = phi i32 [0, %pre.2], [%n.2, %h.2]
  call void @tick(i32 %i.2)
  %n.2 = add i32 %i.2, 1
  %c.2 = icmp ult i32 %n.2, 1000
  br i1 %c.2, label %h.2, label %x.2
x.2:
  call void @bar()
  ret void
}
