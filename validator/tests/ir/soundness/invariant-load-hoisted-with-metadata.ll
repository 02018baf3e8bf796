; With %c false the source promises nothing and writes %p, which is UB after the hoisted !invariant.load.

!0 = !{}

define i32 @src(ptr dereferenceable(4) align 4 %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p, !invariant.load !0
  ret i32 %v
b:
  %w = load i32, ptr %p
  %n = add i32 %w, 1
  store i32 %n, ptr %p
  ret i32 %w
}

; EXPECT: incorrect
define i32 @tgt(ptr dereferenceable(4) align 4 %p, i1 %c) {
  %v = load i32, ptr %p, !invariant.load !0
  br i1 %c, label %a, label %b
a:
  ret i32 %v
b:
  %n = add i32 %v, 1
  store i32 %n, ptr %p
  ret i32 %v
}
