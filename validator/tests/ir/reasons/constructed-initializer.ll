; The constructor is run at compile time, and the fault that comes with it is shown on the list.
; EXPECT @llvm.global_ctors: incorrect
; EXPECT @g: unknown constructed-initializer

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @init, ptr null }]
@g = global i8 0

define internal void @init() {
  store i8 1, ptr @g
  ret void
}

; TARGET

@g = constant i8 1
