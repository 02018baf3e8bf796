; A refusal names the construct, its line and its side.

define void @src(ptr %p) {
  ret void
}

; EXPECT: unsupported the intrinsic @llvm.readcyclecounter at line 9 of the target
define void @tgt1(ptr %p) {
  %r = call i64 @llvm.readcyclecounter()
  ret void
}

; EXPECT: unsupported the type <vscale x 2 x i8> at line 15 of the target
define void @tgt2(ptr %p) {
  %r = load <vscale x 2 x i8>, ptr %p
  ret void
}

; EXPECT: unsupported a value of more than 4096 scalars at line 21 of the target
define void @tgt3(ptr %p) {
  %r = load [5000 x i8], ptr %p
  ret void
}

; EXPECT: unsupported floating-point arithmetic on x86_fp80 at line 27 of the target
define void @tgt4(ptr %p) {
  %r = fneg x86_fp80 zeroinitializer
  ret void
}

; EXPECT: unsupported the metadata !novel at line 33 of the target
define void @tgt5(ptr %p) {
  %r = load i8, ptr %p, !novel !{}
  ret void
}

; EXPECT: unsupported the attribute returns_twice at line 39 of the target
define void @tgt6(ptr %p) {
  call void %p() returns_twice
  ret void
}

; EXPECT: unsupported the operand bundle "deopt" at line 45 of the target
define void @tgt7(ptr %p) {
  call void %p() ["deopt"()]
  ret void
}
