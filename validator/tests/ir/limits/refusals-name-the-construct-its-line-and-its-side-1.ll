; A refusal names the construct, its line and its side.

define void @src(ptr %p) {
  %r = call i64 @llvm.readcyclecounter()
  ret void
}

; EXPECT: unsupported the intrinsic @llvm.readcyclecounter at line 4 of the source
define void @tgt(ptr %p) {
  ret void
}
