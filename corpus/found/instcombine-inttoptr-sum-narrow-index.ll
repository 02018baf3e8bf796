; passes: instcombine
; expect: miscompile
; why: The source returns inttoptr 0xbbee8b8 and the target poison.
; llvm: 23.1.3
; origin: seed 30127, case 136829, profile gep
; lines: 11
; format: 1

target datalayout = "e-p:32:32:32:16-n8:16:32"

define ptr @f(ptr %p, i32 %x, i8 %y) {
entry:
  %v0 = ptrtoint ptr %p to i32
  %v1 = add i32 %v0, -1048576
  %v2 = inttoptr i32 %v1 to ptr
  %v3 = ptrtoint ptr %v2 to i32
  %v4 = inttoptr i32 %v3 to ptr
  %v5 = getelementptr inbounds [1 x { i8, i32 }], ptr %v4, i32 %x, i8 %y, i32 1
  ret ptr %v5
}
