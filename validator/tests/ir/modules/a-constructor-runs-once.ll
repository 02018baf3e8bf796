; No other module can call it again.
; EXPECT @a: unknown helper-differs

@k = internal global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @a, ptr null }]

define internal void @a() {
entry:
  %v = load i32, ptr @k
  %w = add i32 %v, 1
  store i32 %w, ptr @k
  call void @use(i32 %w)
  ret void
}

declare void @use(i32)

; TARGET

@k = internal global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @a, ptr null }]

define internal void @a() {
entry:
  %v = load i32, ptr @k
  %w = add i32 %v, 1
  store i32 1, ptr @k
  call void @use(i32 1)
  ret void
}

declare void @use(i32)
