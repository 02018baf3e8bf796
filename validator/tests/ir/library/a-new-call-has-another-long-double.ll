; EXPECT @f: unknown calling-convention
target triple = "x86_64-unknown-linux-gnu"

define fp128 @f(fp128 %x) {
  %r = call fp128 @llvm.sqrt.f128(fp128 %x)
  ret fp128 %r
}

declare fp128 @llvm.sqrt.f128(fp128) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; TARGET
target triple = "x86_64-unknown-linux-gnu"

declare fp128 @sqrtl(fp128) #0

define fp128 @f(fp128 %x) {
  %r = call fp128 @sqrtl(fp128 %x)
  ret fp128 %r
}

attributes #0 = { nounwind willreturn memory(none) }
