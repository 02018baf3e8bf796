; The source has UB wherever the global is not aligned further than it must be.
; EXPECT @f: unknown replaced-global

@g = internal global i8 0

define void @f() norecurse {
entry:
  store i8 0, ptr @g, align 16
  ret void
}

; TARGET

define void @f() local_unnamed_addr #0 {
entry:
  %g = alloca i8, align 1
  store i8 0, ptr %g, align 1
  store i8 0, ptr %g, align 16
  ret void
}

attributes #0 = { norecurse }
