; Each callee does nothing, so the call is no event that the target must keep.
; EXPECT @f1: correct
; EXPECT @f2: correct
; EXPECT @f: correct

target datalayout = "e-p:32:32-i64:32-n8:16:32"

define i1 @f1(ptr %p) {
entry:
  ret i1 false
}

@g = constant { [4 x ptr] } { [4 x ptr] [ptr null, ptr null, ptr null, ptr @f1] }, !type !0, !vcall_visibility !1

define i1 @f2(ptr %p) {
entry:
  ret i1 false
}

@g1 = constant { [4 x ptr] } { [4 x ptr] [ptr null, ptr null, ptr null, ptr @f2] }, !type !0, !vcall_visibility !1

declare { ptr, i1 } @llvm.type.checked.load(ptr, i32, metadata)

define void @f() {
entry:
  %v0 = alloca [6 x i8], align 8
  store ptr getelementptr (i8, ptr @g, i32 8), ptr %v0, align 1
  call void @use.p0(ptr %v0)
  %v1 = load ptr, ptr %v0, align 4
  %v2 = call { ptr, i1 } @llvm.type.checked.load(ptr %v1, i32 4, metadata !"class.0")
  %v3 = extractvalue { ptr, i1 } %v2, 0
  %v4 = call i1 %v3(ptr %v0)
  ret void
}

declare void @use.p0(ptr) memory(argmem: readwrite, inaccessiblemem: readwrite)

!0 = !{i64 8, !"class.0"}
!1 = !{i64 2}

; TARGET

target datalayout = "e-p:32:32-i64:32-n8:16:32"

@g = constant { [4 x ptr] } { [4 x ptr] [ptr null, ptr null, ptr null, ptr @f1] }, !type !0
@g1 = constant { [4 x ptr] } { [4 x ptr] [ptr null, ptr null, ptr null, ptr @f2] }, !type !0

define i1 @f1(ptr %p) {
entry:
  ret i1 false
}

define i1 @f2(ptr %p) {
entry:
  ret i1 false
}

declare { ptr, i1 } @llvm.type.checked.load(ptr, i32, metadata) #0

define void @f() {
entry:
  %v0 = alloca [6 x i8], align 8
  store ptr getelementptr (i8, ptr @g, i32 8), ptr %v0, align 1
  call void @use.p0(ptr %v0)
  %v1 = load ptr, ptr %v0, align 4
  %0 = getelementptr i8, ptr %v1, i32 4
  %1 = load ptr, ptr %0, align 4
  ret void
}

declare void @use.p0(ptr) #1

declare i1 @llvm.type.test(ptr, metadata) #2

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { memory(argmem: readwrite, inaccessiblemem: readwrite) }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!0 = !{i64 8, !"class.0"}
