; EXPECT @a: correct
; EXPECT @b: incorrect
@t = constant [2 x ptr] [ptr @a, ptr @b]

define internal void @a() {
  ret void
}

define internal void @b() {
  ret void
}
; TARGET
@t = constant [2 x ptr] [ptr @a, ptr @b]

@b = internal alias void (), ptr @a

define internal void @a() {
  ret void
}
