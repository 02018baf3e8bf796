; passes: function-attrs
; expect: miscompile
; why: The target has UB where the source has none: a willreturn function never returns.
; llvm: 22.1.8
; origin: seed 22, case 49048, profile ipo
; lines: 6
; format: 1

declare void @get.i16() memory(none)

define void @f() mustprogress {
entry:
  call void @get.i16()
  ret void
}
