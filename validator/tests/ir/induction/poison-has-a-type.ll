; A wider store is no refinement of one of poison.
; EXPECT @f: incorrect | unknown | bounded

define i32 @f(i32 noundef %n, ptr %p)  {
entry:
  br label %P
P:
  br label %L
L:
  %i = phi i32 [0, %P], [%i1, %L]
  store i8 poison, ptr %p, align 1
  %i1 = add i32 %i, 1
  %lc = icmp ult i32 %i1, %n
  br i1 %lc, label %L, label %X
X:
  ret i32 0
}

; TARGET

define i32 @f(i32 noundef %n, ptr %p)  {
entry:
  br label %P
P:
  br label %L
L:
  %i = phi i32 [0, %P], [%i1, %L]
  store i64 0, ptr %p, align 1
  %i1 = add i32 %i, 1
  %lc = icmp ult i32 %i1, %n
  br i1 %lc, label %L, label %X
X:
  ret i32 0
}
