; A returned table keeps its slots.
; EXPECT @v: incorrect
; EXPECT @f: correct
; EXPECT @g: correct
; EXPECT @u: correct

@v = internal constant [2 x ptr] [ptr @f, ptr @g]

define i8 @f() {
  ret i8 1
}

define i8 @g() {
  ret i8 2
}

define ptr @u() {
  ret ptr @v
}

; TARGET

@v = internal constant [2 x ptr] [ptr @g, ptr @f]

define i8 @f() {
  ret i8 1
}

define i8 @g() {
  ret i8 2
}

define ptr @u() {
  ret ptr @v
}
