; Calls and stack slots stay in step.
; A fault that only a late iteration shows must never be `correct`.

declare void @g(ptr, i32)

; EXPECT smt-to=900: correct
define i64 @src(i32 noundef %n) {
  %a = alloca i64
  store i64 0, ptr %a
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  call void @g(ptr %a, i32 %i)
  %t = load i64, ptr %a
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: correct
define i64 @tgt1(i32 noundef %n) {
  %a = alloca i64, align 16
  store i64 0, ptr %a
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  call void @g(ptr %a, i32 %i)
  %t = load i64, ptr %a
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: bounded | unknown | incorrect
define i64 @tgt2(i32 noundef %n) {
  %a = alloca i64
  store i64 0, ptr %a
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %k = and i32 %i, 1048575
  call void @g(ptr %a, i32 %k)
  %t = load i64, ptr %a
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}
