; One constant stands for another, and they are not equal.
; EXPECT @f: unknown replaced-global

@a = private unnamed_addr constant i8 1
@b = private unnamed_addr constant i8 2

define ptr @f() {
  ret ptr @b
}

; TARGET

@a = private unnamed_addr constant i8 1

define ptr @f() {
  ret ptr @a
}
