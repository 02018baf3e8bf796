; passes: instsimplify
; expect: miscompile
; why: The source returns true and the target poison.
; llvm: 22.1.8
; origin: seed 2026, case 745019, mutated from logic.ll, @same_operands_5
; lines: 7
; format: 1

define i1 @f(i8 %x) {
entry:
  %v0 = icmp eq i8 %x, 0
  %v1 = icmp ule i8 %x, sub nuw (i8 1, i8 ptrtoint (ptr getelementptr ({ i8 }, ptr null, i64 -1) to i8))
  %v2 = select i1 %v0, i1 true, i1 %v1
  ret i1 %v2
}
