; The helper returns @g.
; EXPECT @f: incorrect

@g = internal global i32 0
define internal ptr @id(ptr %p) memory(none) speculatable nounwind willreturn {
  ret ptr %p
}

define i32 @f() {
  %p = call ptr @id(ptr @g)
  store i32 1, ptr @g
  %a = load i32, ptr %p
  store i32 2, ptr @g
  %b = load i32, ptr %p
  %r = sub i32 %b, %a
  ret i32 %r
}

; TARGET

@g = internal global i32 0
define internal ptr @id(ptr %p) memory(none) speculatable nounwind willreturn {
  ret ptr %p
}

define i32 @f() {
  br i1 false, label %d, label %e
d:
  %p = call ptr @id(ptr null)
  br label %e
e:
  store i32 2, ptr @g
  ret i32 0
}
