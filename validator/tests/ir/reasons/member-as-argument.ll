; argmem speaks of pointer arguments, and LLVM does not count a member of an aggregate as one.

define i8 @src({ ptr, i64 } noundef %slice) {
  %p = extractvalue { ptr, i64 } %slice, 0
  %v = load i8, ptr %p
  ret i8 %v
}

; EXPECT: unknown member-as-argument
define i8 @only_arguments({ ptr, i64 } noundef %slice) memory(argmem: read) {
  %p = extractvalue { ptr, i64 } %slice, 0
  %v = load i8, ptr %p
  ret i8 %v
}

; EXPECT: correct
define i8 @both({ ptr, i64 } noundef %slice) memory(read, inaccessiblemem: none) {
  %p = extractvalue { ptr, i64 } %slice, 0
  %v = load i8, ptr %p
  ret i8 %v
}
