; Without it the type test fails.
; EXPECT @f: incorrect | unknown | bounded

@vt = constant i32 0, !type !0
!0 = !{i64 0, !"t"}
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
  %t = call i1 @llvm.type.test(ptr @vt, metadata !"t")
  %r = zext i1 %t to i32
  ret i32 %r
}

; TARGET

@vt = constant i32 0
!0 = !{i64 0, !"t"}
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
  %t = call i1 @llvm.type.test(ptr @vt, metadata !"t")
  %r = zext i1 %t to i32
  ret i32 %r
}
