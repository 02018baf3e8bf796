; @get then returns 7.
; EXPECT @get: correct
; EXPECT @f: incorrect

@g = internal thread_local global i32 0
declare void @tick(i32)
define i32 @get() {
  %v = load i32, ptr @g
  ret i32 %v
}

define i32 @f(i32 %n) {
entry:
  %s = alloca ptr
  store ptr @g, ptr %s
  br label %l
l:
  %i = phi i32 [0, %entry], [%j, %l]
  call void @tick(i32 %i)
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %x
x:
  %p = load ptr, ptr %s
  %v = load i32, ptr %p
  ret i32 %v
}

; TARGET

@g = internal thread_local global i32 0
declare void @tick(i32)
define i32 @get() {
  %v = load i32, ptr @g
  ret i32 %v
}

define i32 @f(i32 %n) {
entry:
  br label %l
l:
  %i = phi i32 [0, %entry], [%j, %l]
  call void @tick(i32 %i)
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %x
x:
  store i32 7, ptr @g
  ret i32 0
}
