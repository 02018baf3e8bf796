; An ifunc is no alias.
; EXPECT @i: unknown becomes-alias
; EXPECT @f: correct
; EXPECT @g: correct
; EXPECT @r1: correct

@i = ifunc i8 (), ptr @r1

define i8 @f() {
  ret i8 1
}

define i8 @g() {
  ret i8 2
}

define internal ptr @r1() {
  ret ptr @f
}

define internal ptr @r2() {
  ret ptr @g
}

; TARGET

@i = alias i8 (), ptr @r1

define i8 @f() {
  ret i8 1
}

define i8 @g() {
  ret i8 2
}

define internal ptr @r1() {
  ret ptr @f
}

define internal ptr @r2() {
  ret ptr @g
}
