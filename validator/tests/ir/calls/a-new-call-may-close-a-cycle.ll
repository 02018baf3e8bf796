; @f is `norecurse`.
; EXPECT @h: unknown new-guarantee
; EXPECT @f: correct

define void @h(i1 %c) {
entry:
  ret void
}

define void @f(i1 noundef %c) norecurse {
entry:
  br i1 %c, label %t, label %e
t:
  call void @h(i1 false)
  ret void
e:
  ret void
}

; TARGET

define void @h(i1 %c) {
entry:
  call void @f(i1 false)
  ret void
}

define void @f(i1 noundef %c) norecurse {
entry:
  br i1 %c, label %t, label %e
t:
  call void @h(i1 false)
  ret void
e:
  ret void
}
