; A proof by cut points heeds the flags that allow rewrites.
; EXPECT @f: unknown

define float @f(ptr noundef %p, i64 noundef %n, float noundef %k) {
e:
  br label %l

l:                                                ; preds = %l, %e
  %i = phi i64 [ 0, %e ], [ %j, %l ]
  %s = phi float [ 0.000000e+00, %e ], [ %r, %l ]
  %g = getelementptr inbounds <4 x float>, ptr %p, i64 %i
  %v = load <4 x float>, ptr %g, align 4
  %a = extractelement <4 x float> %v, i64 0
  %b = extractelement <4 x float> %v, i64 1
  %c = extractelement <4 x float> %v, i64 2
  %d = extractelement <4 x float> %v, i64 3
  %x = fadd float %s, %a
  %y = fadd float %x, %b
  %z = fadd float %y, %c
  %r = fadd float %z, %d
  %j = add nuw i64 %i, 1
  %t = icmp ult i64 %j, %n
  br i1 %t, label %l, label %o

o:                                                ; preds = %l
  %m = fmul reassoc float %r, %k
  ret float %m
}

; TARGET

define float @f(ptr noundef %p, i64 noundef %n, float noundef %k) {
e:
  br label %l

l:                                                ; preds = %l, %e
  %i = phi i64 [ 0, %e ], [ %j, %l ]
  %s = phi float [ 0.000000e+00, %e ], [ %r, %l ]
  %g = getelementptr inbounds <4 x float>, ptr %p, i64 %i
  %v = load <4 x float>, ptr %g, align 4
  %r = call reassoc float @llvm.vector.reduce.fadd.v4f32(float %s, <4 x float> %v)
  %j = add nuw i64 %i, 1
  %t = icmp ult i64 %j, %n
  br i1 %t, label %l, label %o

o:                                                ; preds = %l
  %m = fmul reassoc float %r, %k
  ret float %m
}

declare float @llvm.vector.reduce.fadd.v4f32(float, <4 x float>) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
