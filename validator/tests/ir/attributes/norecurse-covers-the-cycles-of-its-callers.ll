; Incorrect: norecurse: "other_fn -> fn -> other_fn ; fn is not norecurse".
; EXPECT @other: incorrect

define void @other(i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  call void @fn()
  br label %b
b:
  ret void
}
define internal void @fn()  {
  call void @other(i1 false)
  ret void
}

; TARGET

define void @other(i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  call void @fn()
  br label %b
b:
  ret void
}
define internal void @fn() norecurse {
  call void @other(i1 false)
  ret void
}
