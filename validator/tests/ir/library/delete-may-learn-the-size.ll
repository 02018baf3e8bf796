; EXPECT @f: correct
declare ptr @_Znwm(i64)

declare void @_ZdlPv(ptr) #0

declare void @_ZdlPvm(ptr, i64) #0

declare void @u(ptr nofree captures(none)) #0

define void @f() {
  %p = call ptr @_Znwm(i64 8)
  call void @u(ptr %p)
  call void @_ZdlPv(ptr %p)
  ret void
}

attributes #0 = { nounwind }
; TARGET
declare ptr @_Znwm(i64)

declare void @_ZdlPv(ptr) #0

declare void @_ZdlPvm(ptr, i64) #0

declare void @u(ptr nofree captures(none)) #0

define void @f() {
  %p = call ptr @_Znwm(i64 8)
  call void @u(ptr %p)
  call void @_ZdlPvm(ptr %p, i64 8)
  ret void
}

attributes #0 = { nounwind }
