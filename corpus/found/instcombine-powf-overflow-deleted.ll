; passes: instcombine
; expect: miscompile
; llvm: 23.1.3
; lines: 5
; format: 1

define void @f() {
  %r = call float @powf(float 10.0, float 50.0)
  ret void
}

declare float @powf(float, float) nounwind willreturn memory(errnomem: write)
