; The result lies far past the global.

@g = global [16 x i8] zeroinitializer, align 16
define i64 @src() {
  %a = ptrtoint ptr @g to i64
  %b = and i64 %a, -16
  %p = inttoptr i64 %b to ptr
  %q = getelementptr nusw nuw i8, ptr %p, i64 4096
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}

; EXPECT: unknown pointer-from-number
define i64 @tgt() {
  %a = ptrtoint ptr @g to i64
  %b = and i64 %a, -16
  %p = inttoptr i64 %b to ptr
  %q = getelementptr inbounds nuw i8, ptr %p, i64 4096
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}
