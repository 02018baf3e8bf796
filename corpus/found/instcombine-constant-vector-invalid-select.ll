; passes: instcombine
; expect: crash
; llvm: 22.1.2
; format: 1

define <2 x i8> @product_of_5(<2 x i8> %x, <2 x i8> %y, i1 noundef %0) {
  %sub = sub <2 x i8> bitcast (i16 ptrtoint (ptr @g0 to i16) to <2 x i8>), bitcast (i16 ptrtoint (ptr @g0 to i16) to <2 x i8>)
  %2 = select i1 %0, <2 x i8> %sub, <2 x i8> splat (i8 15)
  %mul = mul <2 x i8> %2, splat (i8 -4)
  ret <2 x i8> %mul
}

@g0 = external global [4 x i8], align 16
