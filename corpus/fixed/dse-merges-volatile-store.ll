; passes: dse
; expect: miscompile
; why: Only the source goes on to volatile store(0, object1).
; llvm: 22.1.8
; clean-on: 23
; origin: seed 2026, case 137592, mutated from transfers.ll, @constants_merged
; lines: 6
; format: 1

define void @f(ptr %p) {
entry:
  store i16 0, ptr %p, align 4
  store volatile i8 0, ptr %p, align 1
  ret void
}
