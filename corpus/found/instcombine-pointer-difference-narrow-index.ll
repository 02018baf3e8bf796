; passes: instcombine
; expect: miscompile
; why: The source returns 4 and the target -65532.
; llvm: 22.1.8
; origin: seed 2026, case 815653, profile constexpr
; lines: 6
; format: 1

target datalayout = "e-p:32:32:32:16-n8:16:32"

@g = external global i32

define i32 @f() {
entry:
  ret i32 sub (i32 ptrtoint (ptr @g to i32), i32 ptrtoint (ptr getelementptr ({ i32 }, ptr @g, i16 -1, i32 0) to i32))
}
