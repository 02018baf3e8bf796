; Both sides have UB if the callee frees it.
; EXPECT @f: correct

declare ptr @get()
declare void @use(ptr)
define i32 @f() {
  %p = call dereferenceable(4) ptr @get()
  call void @use(ptr %p)
  %w = load i32, ptr %p
  ret i32 %w
}

; TARGET

declare ptr @get()
declare void @use(ptr)
define i32 @f() {
  %p = call  ptr @get()
  call void @use(ptr %p)
  %w = load i32, ptr %p
  ret i32 %w
}
