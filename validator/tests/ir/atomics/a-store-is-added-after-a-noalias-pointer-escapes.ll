; Another thread may have the pointer by then.
; EXPECT @f: incorrect

declare void @spawn(ptr)

define void @f(ptr noalias noundef writable dereferenceable(1) %p, i1 noundef %c) {
e:
  call void @spawn(ptr %p)
  br i1 %c, label %t, label %x

t:                                                ; preds = %e
  store i8 1, ptr %p, align 1
  br label %x

x:                                                ; preds = %t, %e
  ret void
}

; TARGET

declare void @spawn(ptr)

define void @f(ptr noalias noundef writable dereferenceable(1) %p, i1 noundef %c) {
e:
  call void @spawn(ptr %p)
  %o = load i8, ptr %p, align 1
  %v = select i1 %c, i8 1, i8 %o
  store i8 %v, ptr %p, align 1
  ret void
}
