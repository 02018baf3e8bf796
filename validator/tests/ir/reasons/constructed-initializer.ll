; A pass may run a constructor at compile time.
; EXPECT @llvm.global_ctors: unknown constructors-differ
; EXPECT @g: unknown constructed-initializer

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @init, ptr null }]
@g = global i8 0

define internal void @init() {
  store i8 1, ptr @g
  ret void
}

; TARGET

@g = global i8 1
