; Nine functions reach the variable.
; EXPECT @clear: correct
; EXPECT @get: unknown too-much-state
; EXPECT @clear0: correct
; EXPECT @clear1: correct
; EXPECT @clear2: correct
; EXPECT @clear3: correct
; EXPECT @clear4: correct
; EXPECT @clear5: correct
; EXPECT @clear6: correct

@n = internal global i8 0

define void @clear() {
  store i8 0, ptr @n
  ret void
}

define i8 @get() {
  %r = load i8, ptr @n
  ret i8 %r
}

define void @clear0() {
  store i8 0, ptr @n
  ret void
}

define void @clear1() {
  store i8 0, ptr @n
  ret void
}

define void @clear2() {
  store i8 0, ptr @n
  ret void
}

define void @clear3() {
  store i8 0, ptr @n
  ret void
}

define void @clear4() {
  store i8 0, ptr @n
  ret void
}

define void @clear5() {
  store i8 0, ptr @n
  ret void
}

define void @clear6() {
  store i8 0, ptr @n
  ret void
}

; TARGET

@n = internal global i8 0

define void @clear() {
  store i8 0, ptr @n
  ret void
}

define i8 @get() {
  %r = load i8, ptr @n
  ret i8 0
}

define void @clear0() {
  store i8 0, ptr @n
  ret void
}

define void @clear1() {
  store i8 0, ptr @n
  ret void
}

define void @clear2() {
  store i8 0, ptr @n
  ret void
}

define void @clear3() {
  store i8 0, ptr @n
  ret void
}

define void @clear4() {
  store i8 0, ptr @n
  ret void
}

define void @clear5() {
  store i8 0, ptr @n
  ret void
}

define void @clear6() {
  store i8 0, ptr @n
  ret void
}
