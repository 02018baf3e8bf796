; So it is no longer `unnamed_addr`.
; EXPECT @f: unknown
; EXPECT @g: correct

@s = internal constant i32 7
@u = internal unnamed_addr constant i32 7
define ptr @f() {
  ret ptr @s
}
define i32 @g() {
  %v = load i32, ptr @u
  ret i32 %v
}

; TARGET

@u = internal unnamed_addr constant i32 7
define ptr @f() {
  ret ptr @u
}
define i32 @g() {
  %v = load i32, ptr @u
  ret i32 %v
}
