; The type must hold the number of lanes, whichever is set.
; EXPECT @f: unknown unknown-intrinsic

define i8 @f(<8 x i1> noundef %m) {
  %k = or <8 x i1> %m, <i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0>
  %r = call i8 @llvm.experimental.cttz.elts.i8.v8i1(<8 x i1> %k, i1 false)
  ret i8 %r
}

; TARGET

define i8 @f(<8 x i1> noundef %m) {
  %k = or <8 x i1> %m, <i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0>
  %n = call i2 @llvm.experimental.cttz.elts.i2.v8i1(<8 x i1> %k, i1 false)
  %r = zext i2 %n to i8
  ret i8 %r
}
