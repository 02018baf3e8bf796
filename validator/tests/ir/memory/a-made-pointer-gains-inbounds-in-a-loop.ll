; The pointer leaves the global in the second trip.

@g = global [16 x i8] zeroinitializer, align 16
define i64 @src(i32 noundef %n) {
e:
  %a = ptrtoint ptr @g to i64
  %b = and i64 %a, -16
  %p = inttoptr i64 %b to ptr
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %q = phi ptr [%p, %e], [%r, %l]
  %r = getelementptr nusw nuw i8, ptr %q, i64 16
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %x
x:
  %v = ptrtoint ptr %r to i64
  ret i64 %v
}

; EXPECT: unknown pointer-from-number
define i64 @tgt(i32 noundef %n) {
e:
  %a = ptrtoint ptr @g to i64
  %b = and i64 %a, -16
  %p = inttoptr i64 %b to ptr
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %q = phi ptr [%p, %e], [%r, %l]
  %r = getelementptr inbounds nuw i8, ptr %q, i64 16
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %x
x:
  %v = ptrtoint ptr %r to i64
  ret i64 %v
}
