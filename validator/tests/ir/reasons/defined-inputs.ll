; The slot is never written, so after the loop the source returns an even number and the target any.

@s = global i32 0

define i8 @src() {
e:
  %a = alloca i8
  br label %l
l:
  %i = phi i32 [0, %e], [%n, %l]
  store i32 %i, ptr @s
  %n = add i32 %i, 1
  %c = icmp ult i32 %n, 100000
  br i1 %c, label %l, label %x
x:
  %v = load i8, ptr %a
  %r = mul i8 %v, 2
  ret i8 %r
}

; EXPECT: bounded defined-inputs
define i8 @tgt() {
e:
  %a = alloca i8
  br label %l
l:
  %i = phi i32 [0, %e], [%n, %l]
  store i32 %i, ptr @s
  %n = add i32 %i, 1
  %c = icmp ult i32 %n, 100000
  br i1 %c, label %l, label %x
x:
  %v = load i8, ptr %a
  %r = add i8 %v, %v
  ret i8 %r
}
