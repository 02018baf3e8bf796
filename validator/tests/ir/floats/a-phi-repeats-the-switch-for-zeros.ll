; What mem2reg gives.
; EXPECT @f: correct

define float @f(i1 %c) "no-signed-zeros-fp-math"="true" {
e:
  %a = alloca float
  store float -0.0, ptr %a
  br i1 %c, label %t, label %x
t:
  store float 1.0, ptr %a
  br label %x
x:
  %v = load float, ptr %a
  ret float %v
}

; TARGET

define float @f(i1 %c) #0 {
e:
  br i1 %c, label %t, label %x
t:
  br label %x
x:
  %a.0 = phi nsz float [ 1.000000e+00, %t ], [ -0.000000e+00, %e ]
  ret float %a.0
}

attributes #0 = { "no-signed-zeros-fp-math"="true" }
