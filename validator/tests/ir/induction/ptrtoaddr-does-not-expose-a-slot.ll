; The callee may turn the number of the source back into a pointer.
; EXPECT @f: incorrect calls

declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
declare void @u64(i64)
define i8 @f() {
  %p = alloca i8
  store i8 1, ptr %p
  %i = ptrtoint ptr %p to i64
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
  call void @u64(i64 %i)
  %v = load i8, ptr %p
  ret i8 %v
}

; TARGET

declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
declare void @u64(i64)
define i8 @f() {
  %p = alloca i8
  store i8 1, ptr %p
  %i = ptrtoaddr ptr %p to i64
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
  call void @u64(i64 %i)
  %v = load i8, ptr %p
  ret i8 %v
}
