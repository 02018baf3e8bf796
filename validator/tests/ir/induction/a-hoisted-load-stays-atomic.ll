; A plain load that races gives undef.
; EXPECT @f: incorrect

declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
define void @f(ptr noundef align 4 dereferenceable(4) %p, i32 noundef %n) {
e:
  br label %h
h:
  %i = phi i32 [0, %e], [%j, %h]
  %v = load atomic i32, ptr %p unordered, align 4
  call void @tick(i32 %v)
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %h, label %x
x:
  ret void
}

; TARGET

declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
define void @f(ptr noundef align 4 dereferenceable(4) %p, i32 noundef %n) {
e:
  %v = load i32, ptr %p
  br label %h
h:
  %i = phi i32 [0, %e], [%j, %h]
  call void @tick(i32 %v)
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %h, label %x
x:
  ret void
}
