; The callee may depend on the sign of a zero.
; EXPECT @f: unknown

declare float @g(float) #0

define i32 @f(float noundef %x) {
  %r = call float @g(float %x)
  %c = call i32 @llvm.fptosi.sat.i32.f32(float %r)
  ret i32 %c
}

declare i32 @llvm.fptosi.sat.i32.f32(float) #1

attributes #0 = { nounwind willreturn memory(none) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

; TARGET

declare float @g(float) #0

define i32 @f(float noundef %x) {
  %r = call nsz float @g(float %x)
  %c = call i32 @llvm.fptosi.sat.i32.f32(float %r)
  ret i32 %c
}

declare i32 @llvm.fptosi.sat.i32.f32(float) #1

attributes #0 = { nounwind willreturn memory(none) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
