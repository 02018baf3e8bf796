; An ifunc keeps its resolver.
; EXPECT @i: incorrect
; EXPECT @f: correct
; EXPECT @g: correct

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

@i = ifunc i8 (), ptr @r2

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
