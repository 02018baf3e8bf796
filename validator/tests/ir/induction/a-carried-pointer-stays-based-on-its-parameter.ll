; %q is based on %p, so the source has no UB where the two are equal.
; EXPECT @f: incorrect

declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
define void @f(ptr noundef noalias %p, i64 noundef %n) {
e:
  br label %h
h:
  %i = phi i64 [0, %e], [%j, %b]
  %q = getelementptr i32, ptr %p, i64 %i
  %c = icmp ult i64 %i, %n
  br i1 %c, label %b, label %x
b:
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  call void @tick(i32 %v)
  %j = add i64 %i, 1
  br label %h
x:
  ret void
}

; TARGET

declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
define void @f(ptr noundef  %p, i64 noundef %n) {
e:
  %c0 = icmp ult i64 0, %n
  br i1 %c0, label %b, label %x
b:
  %i = phi i64 [0, %e], [%j, %b]
  %q = phi ptr [%p, %e], [%q2, %b]
  store i32 1, ptr %p
  store i32 2, ptr %q
  call void @tick(i32 1)
  %j = add i64 %i, 1
  %q2 = getelementptr i32, ptr %p, i64 %j
  %c = icmp ult i64 %j, %n
  br i1 %c, label %b, label %x
x:
  ret void
}
