; passes: instcombine
; expect: miscompile
; why: The source returns false and the target poison.
; llvm: 23.1.3
; origin: seed 7023, case 195991, mutated from logic.ll, @overflow_guard_2
; lines: 9
; format: 1

define i1 @f(i8 %x) {
entry:
  %v0 = icmp eq i8 %x, 0
  %v1 = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %x, i8 range(i8 1, 4) %x)
  %v2 = extractvalue { i8, i1 } %v1, 1
  %v3 = select i1 %v0, i1 false, i1 %v2
  ret i1 %v3
}

declare { i8, i1 } @llvm.smul.with.overflow.i8(i8, i8)
