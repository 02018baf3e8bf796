; A fence in the callee publishes the object.
; EXPECT @f: unknown

@slot = external global ptr

declare void @barrier()

declare void @wait()

define void @f(i32 noundef %x) {
  %p = alloca i32, align 4
  store i32 %x, ptr %p, align 4
  call void @barrier()
  store atomic ptr %p, ptr @slot monotonic, align 8
  call void @wait()
  ret void
}

; TARGET

@slot = external global ptr

declare void @barrier()

declare void @wait()

define void @f(i32 noundef %x) {
  %p = alloca i32, align 4
  call void @barrier()
  store i32 %x, ptr %p, align 4
  store atomic ptr %p, ptr @slot monotonic, align 8
  call void @wait()
  ret void
}
