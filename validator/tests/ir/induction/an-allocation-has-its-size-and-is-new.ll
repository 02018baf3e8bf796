; Before a loop, too, `malloc` gives so many bytes of no object that is in use.

declare noalias ptr @malloc(i64) nofree nounwind willreturn allocsize(0) memory(inaccessiblemem: readwrite)
declare i1 @use(ptr, i8)

define void @src(ptr noundef %p) {
entry:
  store i8 7, ptr %p
  %new = call ptr @malloc(i64 16)
  store i8 1, ptr %new
  %v = load i8, ptr %p
  br label %head
head:
  %more = call i1 @use(ptr %new, i8 %v)
  br i1 %more, label %head, label %out
out:
  ret void
}

; EXPECT no-undef smt-to=300: correct
define void @tgt1(ptr noundef %p) {
entry:
  store i8 7, ptr %p
  %new = call dereferenceable_or_null(16) ptr @malloc(i64 16)
  store i8 1, ptr %new
  %v = load i8, ptr %p
  br label %head
head:
  %more = call i1 @use(ptr %new, i8 7)
  br i1 %more, label %head, label %out
out:
  ret void
}

; EXPECT no-undef smt-to=300: incorrect
define void @tgt2(ptr noundef %p) {
entry:
  store i8 7, ptr %p
  %new = call dereferenceable_or_null(17) ptr @malloc(i64 16)
  store i8 1, ptr %new
  %v = load i8, ptr %p
  br label %head
head:
  %more = call i1 @use(ptr %new, i8 %v)
  br i1 %more, label %head, label %out
out:
  ret void
}
