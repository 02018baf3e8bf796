; The target returns the parameter that it promises not to capture.
; EXPECT @f: unknown no-run-ends

declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
define ptr @f(ptr noundef captures(none) %p, ptr noundef dereferenceable(1) %q) {
  %s = alloca ptr
  store ptr %p, ptr %s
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
  %a = load ptr, ptr %s
  %v = load i8, ptr %a
  ret ptr poison
}

; TARGET

declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
define ptr @f(ptr noundef captures(none) %p, ptr noundef dereferenceable(1) %q) {
  %s = alloca ptr
  store ptr %p, ptr %s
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
  %a = load ptr, ptr %s
  %v = load i8, ptr %a
  ret ptr %a
}
