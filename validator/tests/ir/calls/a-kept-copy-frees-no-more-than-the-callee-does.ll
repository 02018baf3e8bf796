; What function-attrs gives. Only the target tracks the copy that the first call keeps.
; EXPECT @f: correct
; EXPECT @f1: correct
; EXPECT @f2: correct

declare void @use.p0(ptr)

define void @f(ptr %p) {
  store i8 0, ptr %p, align 8
  call void @use.p0(ptr %p)
  store [1 x i8] zeroinitializer, ptr %p, align 1
  ret void
}

define void @f1() {
  ret void
}

define void @f2(ptr %p) {
  call void @f1()
  call void @f(ptr %p)
  call void @f(ptr %p)
  ret void
}

; TARGET

declare void @use.p0(ptr)

define void @f(ptr initializes((0, 1)) %p) {
  store i8 0, ptr %p, align 8
  call void @use.p0(ptr nonnull %p)
  store i8 0, ptr %p, align 1
  ret void
}

define void @f1() #0 {
  ret void
}

define void @f2(ptr initializes((0, 1)) %p) {
  call void @f1()
  call void @f(ptr %p)
  call void @f(ptr %p)
  ret void
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
