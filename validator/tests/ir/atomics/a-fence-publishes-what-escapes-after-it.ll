; A thread that reads the pointer and then acquires must see the store.
; EXPECT @f: unknown thread-ordering

@P = global ptr null
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc"
define void @f() {
  %m = call ptr @malloc(i64 4)
  store i32 1, ptr %m
  fence release
  store atomic ptr %m, ptr @P monotonic, align 8
  ret void
}

; TARGET

@P = global ptr null
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc"
define void @f() {
  %m = call ptr @malloc(i64 4)
  fence release
  store i32 1, ptr %m
  store atomic ptr %m, ptr @P monotonic, align 8
  ret void
}
