; @get is judged after a call of @keep, whose second parameter has promises.
; EXPECT @get: bounded call-sequences
; EXPECT @keep: bounded call-sequences

@g = internal global i8 7

define i8 @get() {
  %v = load i8, ptr @g
  ret i8 %v
}

define void @keep(i8 %x, ptr noalias %p) {
  %v = load i8, ptr @g
  store i8 %v, ptr @g
  ret void
}

; TARGET
define i8 @get() {
  ret i8 7
}

define void @keep(i8 %x, ptr noalias %p) {
  ret void
}
