; Incorrect: for odr variables a byte that differs between initializers is poison, and another module's may be chosen.
; EXPECT @t: unknown constructed-initializer
; EXPECT @llvm.global_ctors: correct

@t = weak_odr global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]
define internal void @init() {
  store i32 5, ptr @t
  ret void
}

; TARGET

@t = weak_odr global i32 5
