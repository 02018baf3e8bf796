; An aligned or `nothrow` allocation may be elided, and has the alignment that it asks for.

@nothrow = external global i8

declare ptr @_ZnamSt11align_val_tRKSt9nothrow_t(i64, i64, ptr)
declare void @_ZdaPvSt11align_val_t(ptr, i64)

define i64 @src1() {
  %p = call ptr @_ZnamSt11align_val_tRKSt9nothrow_t(i64 8, i64 64, ptr @nothrow)
  %n = ptrtoint ptr %p to i64
  %r = and i64 %n, 63
  call void @_ZdaPvSt11align_val_t(ptr %p, i64 64)
  ret i64 %r
}

; EXPECT: correct
define i64 @tgt1() {
  ret i64 0
}
