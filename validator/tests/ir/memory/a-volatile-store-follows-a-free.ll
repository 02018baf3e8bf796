; No device lies in an object that the run made.
; EXPECT @f: incorrect

declare noalias nonnull ptr @_Znwm(i64)

declare void @_ZdlPvm(ptr, i64)

define void @f(i64 noundef %k) {
  %p = call ptr @_Znwm(i64 8)
  store i64 %k, ptr %p, align 4
  store volatile i64 0, ptr %p, align 4
  call void @_ZdlPvm(ptr %p, i64 8)
  ret void
}

; TARGET

declare noalias nonnull ptr @_Znwm(i64)

declare void @_ZdlPvm(ptr, i64)

define void @f(i64 noundef %k) {
  %p = call ptr @_Znwm(i64 8)
  store i64 %k, ptr %p, align 4
  call void @_ZdlPvm(ptr %p, i64 8)
  store volatile i64 0, ptr %p, align 4
  ret void
}
