; The same instructions load another variable.
; EXPECT @c: unknown
; EXPECT @f: incorrect | unknown | bounded

@a = constant i32 1
@b = constant i32 2
@c = internal alias i32, ptr @a
define i32 @f(i32 noundef %n, ptr %p)  {
entry:
  br label %P
P:
  br label %L
L:
  %i = phi i32 [0, %P], [%i1, %L]
  %i1 = add i32 %i, 1
  %lc = icmp ult i32 %i1, %n
  br i1 %lc, label %L, label %X
X:
  %r = load i32, ptr @c
  ret i32 %r
}

; TARGET

@a = constant i32 1
@b = constant i32 2
@c = internal alias i32, ptr @b
define i32 @f(i32 noundef %n, ptr %p)  {
entry:
  br label %P
P:
  br label %L
L:
  %i = phi i32 [0, %P], [%i1, %L]
  %i1 = add i32 %i, 1
  %lc = icmp ult i32 %i1, %n
  br i1 %lc, label %L, label %X
X:
  %r = load i32, ptr @c
  ret i32 %r
}
