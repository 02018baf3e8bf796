; Its initializer need not be the first value of @k.
; EXPECT @k: unknown constructed-initializer
; EXPECT @g: correct
; EXPECT @llvm.global_ctors: correct

@k = externally_initialized global i32 1
@g = global i32 0
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65535, ptr @c, ptr null}]
define internal void @c() {
  store i32 5, ptr @g
  ret void
}

; TARGET

@k = externally_initialized global i32 2
@g = global i32 5
