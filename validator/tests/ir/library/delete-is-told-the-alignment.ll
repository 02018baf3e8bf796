; EXPECT @f: incorrect
declare ptr @_ZnwmSt11align_val_t(i64, i64)

declare void @_ZdlPvSt11align_val_t(ptr, i64) #0

declare void @u(ptr nofree captures(none)) #0

define void @f() {
  %p = call ptr @_ZnwmSt11align_val_t(i64 64, i64 32)
  call void @u(ptr %p)
  call void @_ZdlPvSt11align_val_t(ptr %p, i64 32)
  ret void
}

attributes #0 = { nounwind }
; TARGET
declare ptr @_ZnwmSt11align_val_t(i64, i64)

declare void @_ZdlPvSt11align_val_t(ptr, i64) #0

declare void @u(ptr nofree captures(none)) #0

define void @f() {
  %p = call ptr @_ZnwmSt11align_val_t(i64 64, i64 4096)
  call void @u(ptr %p)
  call void @_ZdlPvSt11align_val_t(ptr %p, i64 32)
  ret void
}

attributes #0 = { nounwind }
