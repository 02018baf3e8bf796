; In the target, the poison of one trip is still there in the next.
; EXPECT @f: bounded | unknown | incorrect

define internal i32 @g(i1 %w, i1 %r) {
entry:
  %s = alloca i32
  br i1 %w,label %st,label %j
st:
  store i32 poison, ptr %s
  br label %j
j:
  %v = load i32, ptr %s
  %m = and i32 %v, 0
  %o = select i1 %r, i32 %m, i32 0
  ret i32 %o
}
define i32 @f(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0,%entry],[%i1,%loop]
  %w = icmp eq i64 %i,99999
  %r = icmp eq i64 %i,100000
  %o = call i32 @g(i1 %w, i1 %r)
  %i1 = add i64 %i,1
  %c = icmp ult i64 %i1,%n
  br i1 %c,label %loop,label %exit
exit:
  ret i32 %o
}

; TARGET
define i32 @f(i64 noundef %n) {
entry:
  %s.i = alloca i32
  br label %loop
loop:
  %i = phi i64 [0,%entry],[%i1,%j.i]
  %w = icmp eq i64 %i,99999
  %r = icmp eq i64 %i,100000
  br i1 %w,label %st.i,label %j.i
st.i:
  store i32 poison, ptr %s.i
  br label %j.i
j.i:
  %v = load i32, ptr %s.i
  %m = and i32 %v, 0
  %o = select i1 %r, i32 %m, i32 0
  %i1 = add i64 %i,1
  %c = icmp ult i64 %i1,%n
  br i1 %c,label %loop,label %exit
exit:
  ret i32 %o
}
