; LangRef: "alloc: returns a new block of memory or null": where only the second call fails, the target stores to null.

declare void @use(ptr)
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc"
@GP = external global ptr
define i32 @src() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  store ptr %p, ptr @GP
  %q = call ptr @malloc(i64 4096)
  %c = icmp eq ptr %q, null
  br i1 %c, label %n, label %y
n:
  ret i32 -1
y:
  store i32 2, ptr %q
  call void @use(ptr %q)
  ret i32 0
}
; EXPECT: incorrect
define i32 @tgt() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  store ptr %p, ptr @GP
  %q1 = call ptr @malloc(i64 4096)
  %c = icmp eq ptr %q1, null
  br i1 false, label %n, label %y
n:
  ret i32 -1
y:
  store i32 2, ptr %q1
  call void @use(ptr %q1)
  ret i32 0
}
