; `allockind` says nothing of what else the function does.

define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  %m = call ptr @k(i64 4, ptr %a)
  store ptr %m, ptr @P
  %x = load i32, ptr %a
  ret i32 %x
}

; EXPECT: incorrect
define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  %m = call ptr @k(i64 4, ptr %a)
  store ptr %m, ptr @P
  %x = load i32, ptr %a
  ret i32 1
}

declare ptr @k(i64, ptr captures(none)) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="x" memory(argmem: readwrite, inaccessiblemem: readwrite)
@P = global ptr null
