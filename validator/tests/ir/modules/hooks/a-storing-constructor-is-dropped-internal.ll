; The constructor is gone, and so is its store.
; EXPECT @llvm.global_ctors: correct
; EXPECT @get: incorrect

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 9, ptr @init, ptr null }]
@x = internal global i32 0

define internal void @init() {
  store i32 7, ptr @x
  ret void
}

define i32 @get() {
  %v = load i32, ptr @x
  ret i32 %v
}

; TARGET

@x = internal global i32 0

define i32 @get() {
  %v = load i32, ptr @x
  ret i32 %v
}
