; The callee may free it.
; EXPECT @f: incorrect

declare ptr @get()
declare void @use(ptr)
define void @f() {
  %p = call  ptr @get()
  %v = load i8, ptr %p
  call void @use(ptr %p)
  ret void
}

; TARGET

declare ptr @get()
declare void @use(ptr)
define void @f() {
  %p = call dereferenceable(1) ptr @get()
  call void @use(ptr %p)
  %v = load i8, ptr %p
  ret void
}
