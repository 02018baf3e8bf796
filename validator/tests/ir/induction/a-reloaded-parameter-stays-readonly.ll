; The callee may write through %q, but not through %a.
; EXPECT @f: unknown no-run-ends

@P = global ptr null
declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
declare void @use(ptr)
define void @f(ptr noundef readonly %p, ptr noundef dereferenceable(1) %q) {
  store ptr %p, ptr @P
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
  %a = load ptr, ptr @P, !noundef !{}
  %v = load i8, ptr %a
  %w = load i8, ptr %q
  %e = icmp eq ptr %a, %q
  br i1 %e, label %t, label %r
t:
  call void @use(ptr %q)
  br label %r
r:
  ret void
}

; TARGET

@P = global ptr null
declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
declare void @use(ptr)
define void @f(ptr noundef readonly %p, ptr noundef dereferenceable(1) %q) {
  store ptr %p, ptr @P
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
  %a = load ptr, ptr @P, !noundef !{}
  %v = load i8, ptr %a
  %w = load i8, ptr %q
  %e = icmp eq ptr %a, %q
  br i1 %e, label %t, label %r
t:
  call void @use(ptr %a)
  br label %r
r:
  ret void
}
