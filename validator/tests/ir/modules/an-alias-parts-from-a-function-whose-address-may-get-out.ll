; Other modules may compare the two.
; EXPECT @x: unknown linker-interface
; EXPECT @a: correct
; EXPECT @f: correct

@x = alias i32 (), ptr @a

define internal i32 @a() {
entry:
  ret i32 1
}

define ptr @f(i1 %c) {
entry:
  %p = select i1 %c, ptr @a, ptr null
  ret ptr %p
}

; TARGET

define i32 @x() {
entry:
  ret i32 1
}

define internal i32 @a() {
entry:
  ret i32 1
}

define ptr @f(i1 %c) {
entry:
  %p = select i1 %c, ptr @a, ptr null
  ret ptr %p
}
