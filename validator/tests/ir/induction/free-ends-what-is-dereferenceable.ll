; Only unknown callees are kept from freeing it.
; EXPECT @f: incorrect ub

declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc"
declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
define i32 @f(ptr noundef dereferenceable(4) %p) {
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
  %v = load i32, ptr %p
  call void @free(ptr %p)
  ret i32 0
}

; TARGET

declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc"
declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
define i32 @f(ptr noundef dereferenceable(4) %p) {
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
  call void @free(ptr %p)
  %v = load i32, ptr %p
  ret i32 0
}
