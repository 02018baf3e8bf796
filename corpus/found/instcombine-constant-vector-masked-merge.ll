; passes: instcombine
; expect: crash
; llvm: 22.1.2
; lines: 7
; format: 1

define <4 x i8> @merge_1(<4 x i8> %x, <4 x i8> %y, <4 x i8> %z) {
  %xor = xor <4 x i8> bitcast (i32 ptrtoint (ptr getelementptr ({ i8, i8 }, ptr null, i64 1, i32 1) to i32) to <4 x i8>), %y
  %and = and <4 x i8> %xor, bitcast (i32 ptrtoint (ptr @g0 to i32) to <4 x i8>)
  %xor2 = xor <4 x i8> %and, %y
  ret <4 x i8> %xor2
}

@g0 = global { i8, i8 } { i8 4, i8 1 }, align 4
