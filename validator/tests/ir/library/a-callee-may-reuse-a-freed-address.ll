; Incorrect: @make may return a new object at the freed address; "undefined behavior to access an allocated object that isn't alive".

declare void @release(ptr allocptr captures(none)) nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="a"
declare ptr @make()
define void @src(ptr noundef nonnull %p) {
  store i64 0, ptr %p
  call void @release(ptr %p)
  %q = call noundef ptr @make()
  %c = icmp eq ptr %q, %p
  br i1 %c, label %same, label %out
same:
  store i8 1, ptr %q
  br label %out
out:
  ret void
}
; EXPECT: unknown reused-address
define void @tgt(ptr noundef nonnull %p) {
  store i64 0, ptr %p
  call void @release(ptr %p)
  %q = call noundef ptr @make()
  %c = icmp eq ptr %q, %p
  br i1 %c, label %same, label %out
same:
  store i8 1, ptr %p
  br label %out
out:
  ret void
}
