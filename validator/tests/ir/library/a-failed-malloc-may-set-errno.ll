; POSIX has it set ENOMEM.
; EXPECT @f: unknown allocation-errno

declare noalias ptr @malloc(i64)
declare ptr @__errno_location() nounwind willreturn memory(none)
@o = global ptr null
define i32 @f(i64 noundef %s) {
entry:
  %e = call ptr @__errno_location()
  store i32 0, ptr %e
  %m = call ptr @malloc(i64 %s)
  store ptr %m, ptr @o
  %v = load i32, ptr %e
  ret i32 %v
}

; TARGET
declare noalias ptr @malloc(i64)
declare ptr @__errno_location() nounwind willreturn memory(none)
@o = global ptr null
define i32 @f(i64 noundef %s) {
entry:
  %e = call ptr @__errno_location()
  store i32 0, ptr %e
  %m = call ptr @malloc(i64 %s)
  store ptr %m, ptr @o
  ret i32 0
}
