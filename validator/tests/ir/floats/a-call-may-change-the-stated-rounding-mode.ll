; Each stated mode can match, since the calls between them may change it.
; EXPECT @f: incorrect

declare i32 @fesetround(i32)
define double @f(double noundef %x, double noundef %y) strictfp {
  %u = call i32 @fesetround(i32 2048) strictfp
  %hi = call double @llvm.experimental.constrained.fadd.f64(double %x, double %y, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  %d = call i32 @fesetround(i32 1024) strictfp
  %lo = call double @llvm.experimental.constrained.fadd.f64(double %x, double %y, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  %w = call double @llvm.experimental.constrained.fsub.f64(double %hi, double %lo, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  ret double %w
}

; TARGET

declare i32 @fesetround(i32)
define double @f(double noundef %x, double noundef %y) strictfp {
  %u = call i32 @fesetround(i32 2048) strictfp
  %hi = call double @llvm.experimental.constrained.fadd.f64(double %x, double %y, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  %d = call i32 @fesetround(i32 1024) strictfp
  %lo = call double @llvm.experimental.constrained.fadd.f64(double %x, double %y, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  %w = call double @llvm.experimental.constrained.fsub.f64(double %hi, double %lo, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  ret double 42.0
}
