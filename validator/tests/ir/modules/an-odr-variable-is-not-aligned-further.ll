; Incorrect: for replaceable definitions the alignment of the chosen one "must be greater than or equal"; odr linkages are "otherwise the same".
; EXPECT @v: incorrect
; EXPECT @f: correct

@v = linkonce_odr global [4 x i32] zeroinitializer, align 4
define i32 @f() {
  %r = load i32, ptr @v, align 4
  ret i32 %r
}

; TARGET

@v = linkonce_odr global [4 x i32] zeroinitializer, align 16
define i32 @f() {
  %r = load i32, ptr @v, align 4
  ret i32 %r
}
