; The callee may return its argument.
; EXPECT @f: unknown replaced-global

@tab = internal global [4 x i32] zeroinitializer
declare ptr @find(ptr, i32) memory(argmem: read) nounwind willreturn

define i1 @f(i32 %k) {
  %p = call ptr @find(ptr @tab, i32 %k)
  %v = load i32, ptr %p
  %c = icmp eq ptr %p, @tab
  ret i1 %c
}

; TARGET

@tab = internal global [4 x i32] zeroinitializer
declare ptr @find(ptr, i32) memory(argmem: read) nounwind willreturn

define i1 @f(i32 %k) {
  ret i1 false
}
