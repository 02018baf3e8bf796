; A call that disagrees with its callee on byval may be undefined.

declare void @take(ptr byval(i8) align 16)

; EXPECT: correct
define void @src1() {
  %a = alloca i8, align 16
  store i8 0, ptr %a
  call void @take(ptr  %a)
  ret void
}

; EXPECT: unknown byval-mismatch
define void @tgt1() {
  %a = alloca i8, align 16
  store i8 1, ptr %a
  call void @take(ptr  %a)
  ret void
}

; EXPECT: correct
define void @src2() {
  %a = alloca i8, align 16
  store i8 0, ptr %a
  call void @take(ptr byval(i8) align 1 %a)
  ret void
}

; EXPECT: unknown byval-mismatch
define void @tgt2() {
  %a = alloca i8, align 16
  store i8 1, ptr %a
  call void @take(ptr byval(i8) align 1 %a)
  ret void
}

; EXPECT: correct
define void @src3() {
  %a = alloca i8, align 16
  store i8 0, ptr %a
  call void @take(ptr byval(i8) align 16 %a)
  ret void
}

; EXPECT: incorrect
define void @tgt3() {
  %a = alloca i8, align 16
  store i8 1, ptr %a
  call void @take(ptr byval(i8) align 16 %a)
  ret void
}
