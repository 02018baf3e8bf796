; A constructor may have changed an internal variable before any call, and it now runs under another condition.
; EXPECT @llvm.global_ctors: unknown constructors-differ
; EXPECT @init: unknown constructors | bounded
; EXPECT @get: unknown constructors

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @init, ptr null }]
@n = internal global i8 0

define internal void @init() {
  store i8 1, ptr @n
  ret void
}

define i8 @get() {
  %r = load i8, ptr @n
  ret i8 %r
}

; TARGET

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @init, ptr @get }]

define internal void @init() {
  %unused = add i8 0, 0
  ret void
}

define i8 @get() {
  ret i8 1
}
