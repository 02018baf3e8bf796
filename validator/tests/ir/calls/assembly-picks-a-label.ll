; The assembly of a `callbr` decides where it goes.

define i8 @src1() {
  callbr void asm "", "!i"() to label %on [label %away]
on:
  ret i8 0
away:
  ret i8 1
}

; EXPECT: correct
define i8 @tgt1a() {
  callbr void asm "", "!i"() to label %end [label %away]
away:
  br label %end
end:
  %r = phi i8 [ 0, %0 ], [ 1, %away ]
  ret i8 %r
}

; EXPECT: incorrect value
define i8 @tgt1b() {
  callbr void asm "", "!i"() to label %on [label %on]
on:
  ret i8 0
}
