; EXPECT @f: unknown new-guarantee
define i32 @f(i32 noundef %x) {
  %r = call i32 @llvm.ctlz.i32(i32 %x, i1 true)
  %z = freeze i32 %r
  ret i32 %z
}

declare i32 @llvm.ctlz.i32(i32, i1 immarg) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; TARGET
define i32 @f(i32 noundef %x) {
  %r = call i32 @llvm.ctlz.i32(i32 %x, i1 true) #1
  %z = freeze i32 %r
  ret i32 %z
}

declare i32 @llvm.ctlz.i32(i32, i1 immarg) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { nocreateundeforpoison }
