; LLVM infers noundef on a function with "no-nans-fp-math".

define double @src(double noundef %x) "no-nans-fp-math"="true" {
  %r = fadd double %x, %x
  ret double %r
}

; EXPECT: unknown rewriting-flags
define noundef double @tgt(double noundef %x) "no-nans-fp-math"="true" {
  %r = fadd double %x, %x
  ret double %r
}
