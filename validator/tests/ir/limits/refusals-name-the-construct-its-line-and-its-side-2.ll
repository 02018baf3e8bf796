; A refusal names the construct, its line and its side.

define void @src(ptr %p) {
  ret void
}

; EXPECT: unsupported the type b8 at line 9 of the target
define void @tgt2(ptr %p) {
  %r = load <2 x b8>, ptr %p
  ret void
}

; EXPECT: unsupported a value of more than 4096 scalars at line 15 of the target
define void @tgt3(ptr %p) {
  %r = load [5000 x i8], ptr %p
  ret void
}

; EXPECT: unsupported floating-point arithmetic on ppc_fp128 at line 21 of the target
define void @tgt4(ptr %p) {
  %r = fneg ppc_fp128 zeroinitializer
  ret void
}

; EXPECT: unsupported the metadata !novel at line 27 of the target
define void @tgt5(ptr %p) {
  %r = load i8, ptr %p, !novel !{}
  ret void
}

; EXPECT: unsupported the attribute presplitcoroutine at line 33 of the target
define void @tgt6(ptr %p) {
  call void %p() presplitcoroutine
  ret void
}
