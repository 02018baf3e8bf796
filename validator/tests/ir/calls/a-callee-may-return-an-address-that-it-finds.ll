; Incorrect: a reading callee may return as a number the pointer that its argument holds, and inttoptr is based on it.

declare i64 @get(ptr captures(none)) nounwind willreturn memory(argmem: read)
define i32 @src() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  store i32 1, ptr %a
  %n = call i64 @get(ptr %b)
  %q = inttoptr i64 %n to ptr
  store i32 2, ptr %q
  %v = load i32, ptr %a
  ret i32 %v
}
; A replay cannot make the number follow the address that the source chooses.
; EXPECT: incorrect | unknown unconfirmed
define i32 @tgt() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  store i32 1, ptr %a
  %n = call i64 @get(ptr %b)
  %q = inttoptr i64 %n to ptr
  store i32 2, ptr %q
  %v = load i32, ptr %a
  ret i32 1
}
