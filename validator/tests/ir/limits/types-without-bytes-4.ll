; Types without bytes.

declare ptr @memcpy({ptr, ptr}, {}, i64)

; EXPECT: correct
define void @src() {
  call ptr @memcpy({ptr, ptr} zeroinitializer, {} poison, i64 1)
  ret void
}
