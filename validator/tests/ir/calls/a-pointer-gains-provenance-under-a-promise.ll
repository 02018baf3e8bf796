; A callee that freed through it would have UB in the source.
; EXPECT @f: unknown refined-pointer

declare void @use(ptr)

define void @f(ptr %p) nofree {
entry:
  call void @use(ptr %p)
  call void @use(ptr getelementptr (i8, ptr null, i64 1024))
  ret void
}

; TARGET

declare void @use(ptr)

define void @f(ptr %p) nofree {
entry:
  call void @use(ptr %p)
  call void @use(ptr inttoptr (i64 1024 to ptr))
  ret void
}
