; Their addresses mean nothing.
; EXPECT @f: correct
; EXPECT @g: correct

@a = private unnamed_addr constant i8 1
@b = private unnamed_addr constant i8 1

define ptr @f() {
  ret ptr @a
}

define ptr @g() {
  ret ptr @b
}

; TARGET

@a = private unnamed_addr constant i8 1

define ptr @f() {
  ret ptr @a
}

define ptr @g() {
  ret ptr @a
}
