; It lies in that of its aliasee.
; EXPECT @al: unknown
; EXPECT @f: correct

$c = comdat any
@c = linkonce_odr global i32 0, comdat
@al = linkonce_odr alias i32, ptr @c
define ptr @f() {
  ret ptr @c
}

; TARGET

$c = comdat any
@c = linkonce_odr global i32 0, comdat

define ptr @f() {
  ret ptr @c
}
