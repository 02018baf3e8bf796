; With lane 0 true and lane 1 poison the source gives true and the target poison: a missing freeze, not a known fold.
define i1 @src(ptr %p) {
  %v = load <2 x i8>, ptr %p
  %m = icmp eq <2 x i8> %v, zeroinitializer
  %a = extractelement <2 x i1> %m, i32 0
  %b = extractelement <2 x i1> %m, i32 1
  %r = select i1 %a, i1 true, i1 %b
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt(ptr %p) {
  %v = load <2 x i8>, ptr %p
  %m = icmp eq <2 x i8> %v, zeroinitializer
  %k = bitcast <2 x i1> %m to i2
  %r = icmp ne i2 %k, 0
  ret i1 %r
}
