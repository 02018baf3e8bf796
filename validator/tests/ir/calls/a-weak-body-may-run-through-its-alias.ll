; Its call of @w is then no recursion.
; EXPECT @w: unknown replaceable-aliasee

@a = alias i32 (i1), ptr @w

define weak i32 @w(i1 %c) {
entry:
  br i1 %c, label %t, label %e
t:
  %r = call i32 @w(i1 false)
  ret i32 %r
e:
  ret i32 1
}

; TARGET

@a = alias i32 (i1), ptr @w

define weak i32 @w(i1 %c) {
entry:
  br label %tailrecurse

tailrecurse:                                      ; preds = %t, %entry
  %c.tr = phi i1 [ %c, %entry ], [ false, %t ]
  br i1 %c.tr, label %t, label %e

t:                                                ; preds = %tailrecurse
  br label %tailrecurse

e:                                                ; preds = %tailrecurse
  ret i32 1
}
