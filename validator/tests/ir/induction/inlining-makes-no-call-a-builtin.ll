; In the callee, `abs` is any function.
; EXPECT @f: incorrect | unknown | bounded

declare i32 @abs(i32)
define internal i32 @h(i32 %x) "no-builtins" {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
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
  %r = call i32 @h(i32 %n)
  ret i32 %r
}

; TARGET

declare i32 @abs(i32)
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
  %r = call i32 @llvm.abs.i32(i32 %n, i1 true)
  ret i32 %r
}
