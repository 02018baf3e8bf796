; It stores only to @g.
; EXPECT @k: incorrect
; EXPECT @g: correct
; EXPECT @llvm.global_ctors: correct

@k = constant i32 1
@g = global i32 0
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65535, ptr @c, ptr null}]
define internal void @c() {
  store i32 5, ptr @g
  ret void
}

; TARGET

@k = constant i32 2
@g = global i32 5
