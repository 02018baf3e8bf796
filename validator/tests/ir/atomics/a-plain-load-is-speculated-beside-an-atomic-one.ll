; EXPECT @f: unknown thread-ordering
define i32 @f(ptr align 4 dereferenceable(4) %p, i1 noundef %c) {
e:
  %a = load atomic i32, ptr %p monotonic, align 4
  br i1 %c, label %t, label %x

t:
  %b = load i32, ptr %p, align 4
  br label %x

x:
  %r = phi i32 [ %a, %e ], [ %b, %t ]
  ret i32 %r
}
; TARGET
define i32 @f(ptr align 4 dereferenceable(4) %p, i1 noundef %c) {
e:
  %a = load atomic i32, ptr %p monotonic, align 4
  %b = load i32, ptr %p, align 4
  %r = select i1 %c, i32 %b, i32 %a
  ret i32 %r
}
