; The callee reads what was written through the noalias parameter.
; EXPECT @f: unknown no-run-ends

@G = global i32 0
declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
declare void @rd(ptr captures(none)) memory(argmem: read, inaccessiblemem: readwrite)
define void @f(ptr noundef noalias %p) {
  store i8 1, ptr %p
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
  %e = icmp eq ptr %p, @G
  br i1 %e, label %t, label %r
t:
  %v = load i8, ptr %p
  call void @rd(ptr %p)
  br label %r
r:
  ret void
}

; TARGET

@G = global i32 0
declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
declare void @rd(ptr captures(none)) memory(argmem: read, inaccessiblemem: readwrite)
define void @f(ptr noundef noalias %p) {
  store i8 1, ptr %p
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
  %e = icmp eq ptr %p, @G
  br i1 %e, label %t, label %r
t:
  %v = load i8, ptr %p
  call void @rd(ptr @G)
  br label %r
r:
  ret void
}
