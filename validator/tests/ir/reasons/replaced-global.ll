; Constants without a significant address may be merged.
; EXPECT @f: unknown replaced-global

@a = private unnamed_addr constant i8 1
@b = private unnamed_addr constant i8 1

define ptr @f() {
  ret ptr @b
}

; TARGET

@a = private unnamed_addr constant i8 1

define ptr @f() {
  ret ptr @a
}
