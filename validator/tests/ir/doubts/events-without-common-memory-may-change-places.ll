declare void @count() memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @note() memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @fill() memory(readwrite, inaccessiblemem: none) nounwind willreturn

define void @src() {
  call void @count()
  call void @fill()
  ret void
}

; EXPECT: unknown disjoint-calls
define void @apart() {
  call void @fill()
  call void @count()
  ret void
}

define void @src_shared() {
  call void @count()
  call void @note()
  ret void
}

; EXPECT: incorrect
define void @shared() {
  call void @note()
  call void @count()
  ret void
}
