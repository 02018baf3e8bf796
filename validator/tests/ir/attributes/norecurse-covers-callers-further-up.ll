; Incorrect: "other_fn -> fn -> other_fn ; fn is not norecurse": @h(true) -> @ext -> @f -> @h(false).
; EXPECT @h: correct
; EXPECT @f: unknown new-guarantee

define void @h(i1 noundef %c) {
  br i1 %c, label %y, label %n
y:
  call void @ext()
  ret void
n:
  ret void
}
define void @f()  {
  call void @h(i1 false)
  ret void
}
declare void @ext()

; TARGET

define void @h(i1 noundef %c) {
  br i1 %c, label %y, label %n
y:
  call void @ext()
  ret void
n:
  ret void
}
define void @f() norecurse {
  call void @h(i1 false)
  ret void
}
declare void @ext()
