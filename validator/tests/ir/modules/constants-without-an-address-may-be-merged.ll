; The target takes two such constants to lie apart.
; EXPECT @f: unknown replaced-global

@a = private unnamed_addr constant i32 1
@b = private unnamed_addr constant i32 1
define i1 @f(i1 noundef %c) {
  %p = select i1 %c, ptr @a, ptr @b
  %e = icmp eq ptr %p, @a
  ret i1 %c
}

; TARGET

@a = private unnamed_addr constant i32 1
@b = private unnamed_addr constant i32 1
define i1 @f(i1 noundef %c) {
  %p = select i1 %c, ptr @a, ptr @b
  %e = icmp eq ptr %p, @a
  ret i1 %e
}
