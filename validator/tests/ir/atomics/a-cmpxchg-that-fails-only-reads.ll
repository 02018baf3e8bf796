; The source is defined on a constant.
; EXPECT @f: unknown failed-cmpxchg

@c = constant i32 1
define i32 @f() {
  %r = cmpxchg ptr @c, i32 0, i32 5 monotonic monotonic
  %v = extractvalue {i32, i1} %r, 0
  ret i32 %v
}

; TARGET

@c = constant i32 1
define i32 @f() {
  ret i32 9
}
