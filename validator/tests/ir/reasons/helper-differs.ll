; The helper differs, and a doubt keeps its caller from showing whether that matters.
; EXPECT @next: unknown helper-differs
; EXPECT @f: correct

define internal i8 @next(i8 %x) {
  %r = add i8 %x, 1
  ret i8 %r
}

define i8 @f(i8 noundef %x) {
  %s = call fp128 @llvm.sin.f128(fp128 zeroinitializer)
  %r = call i8 @next(i8 %x)
  ret i8 %r
}

; TARGET

define internal i8 @next(i8 %x) {
  %r = add nsw i8 %x, 1
  ret i8 %r
}

define i8 @f(i8 noundef %x) {
  %s = call fp128 @llvm.sin.f128(fp128 zeroinitializer)
  %r = call i8 @next(i8 %x)
  ret i8 %r
}
