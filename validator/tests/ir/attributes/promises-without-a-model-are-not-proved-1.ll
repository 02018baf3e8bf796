; Promises without a model are not proved.

declare void @any()
declare void @take(ptr)
declare ptr @malloc(i64)
@g = global ptr null

; EXPECT: correct
define void @src1() {
  call void @any() nosync
  ret void
}

; EXPECT: correct
define void @tgt1() nosync {
  call void @any() nosync
  ret void
}

; EXPECT: correct
define void @src2() {
  call void @any()
  ret void
}

; EXPECT: incorrect ub
define void @tgt2a() nosync {
  call void @any()
  ret void
}

; EXPECT: incorrect ub
define void @tgt2b() norecurse {
  call void @any()
  ret void
}

; EXPECT: correct
define void @src3() nosync {
  call void @any()
  ret void
}

; EXPECT: correct
define void @src4() {
  store i8 0, ptr @g
  ret void
}

; EXPECT: correct
define void @tgt4() nosync {
  store i8 0, ptr @g
  ret void
}

; EXPECT: correct
define void @src5() {
  store volatile i8 0, ptr @g
  ret void
}

; EXPECT: incorrect ub
define void @tgt5() nosync {
  store volatile i8 0, ptr @g
  ret void
}

; EXPECT: correct
define void @src6() nosync {
  store volatile i8 0, ptr @g
  ret void
}

; EXPECT: correct
define void @src7() {
  call void @any() nocallback
  ret void
}

; EXPECT: correct
define void @tgt7() norecurse {
  call void @any() nocallback
  ret void
}

; EXPECT: correct
define void @src8() norecurse {
  call void @any()
  ret void
}
