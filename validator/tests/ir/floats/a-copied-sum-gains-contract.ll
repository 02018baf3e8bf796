; No sum of the source has the flag.
; EXPECT @f: unknown

define float @f(i1 noundef %c, float noundef %a, float noundef %b, float noundef %z) {
e:
  br i1 %c, label %t, label %u

t:                                                ; preds = %e
  %m = fmul contract float %a, %b
  br label %j

u:                                                ; preds = %e
  br label %j

j:                                                ; preds = %u, %t
  %p = phi float [ %m, %t ], [ %a, %u ]
  %r = fadd float %p, %z
  ret float %r
}

; TARGET

define float @f(i1 noundef %c, float noundef %a, float noundef %b, float noundef %z) {
e:
  br i1 %c, label %t, label %u

t:                                                ; preds = %e
  %m = fmul contract float %a, %b
  %r1 = fadd contract float %m, %z
  br label %j

u:                                                ; preds = %e
  %r2 = fadd float %a, %z
  br label %j

j:                                                ; preds = %u, %t
  %r = phi float [ %r1, %t ], [ %r2, %u ]
  ret float %r
}
