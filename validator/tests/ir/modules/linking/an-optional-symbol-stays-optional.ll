; An optional symbol stays optional.
; EXPECT @x: incorrect
; EXPECT @f: correct

@x = extern_weak global i32

define ptr @f() {
  ret ptr @x
}

; TARGET

@x = external global i32

define ptr @f() {
  ret ptr @x
}
