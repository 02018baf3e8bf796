; No other code has its address.
; EXPECT @f: correct

@g = internal constant { [1 x ptr] } zeroinitializer, !type !0

declare i1 @llvm.type.test(ptr, metadata)

define i1 @f() {
entry:
  %v0 = alloca [12 x i8], align 8
  call void @use.p0(ptr %v0)
  %v1 = load ptr, ptr %v0, align 8
  %v2 = call i1 @llvm.type.test(ptr %v1, metadata !"class.0")
  ret i1 %v2
}

declare void @use.p0(ptr)

!0 = !{i64 0, !"class.0"}

; TARGET

declare i1 @llvm.type.test(ptr, metadata) #0

define i1 @f() {
entry:
  %v0 = alloca [12 x i8], align 8
  call void @use.p0(ptr %v0)
  %v1 = load ptr, ptr %v0, align 8
  %v2 = call i1 @llvm.type.test(ptr %v1, metadata !"class.0")
  ret i1 %v2
}

declare void @use.p0(ptr)

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
