; What instcombine gives.
; EXPECT @f: unknown larger-result

target triple = "x86_64-unknown-linux-gnu"
declare ptr @my(i64) #0

define i64 @f() {
  %q = call ptr @my(i64 8)
  %r = call i64 @llvm.objectsize.i64.p0(ptr %q, i1 false, i1 false, i1 false)
  ret i64 %r
}

declare i64 @llvm.objectsize.i64.p0(ptr, i1 immarg, i1 immarg, i1 immarg) #1
attributes #0 = { allocsize(0) }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

; TARGET

target triple = "x86_64-unknown-linux-gnu"
declare ptr @my(i64) #0

define i64 @f() {
  %q = call dereferenceable_or_null(8) ptr @my(i64 8)
  ret i64 8
}

declare i64 @llvm.objectsize.i64.p0(ptr, i1 immarg, i1 immarg, i1 immarg) #1
attributes #0 = { allocsize(0) }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
