; The callee may map more pages behind the object, so the load is safe only after it.

declare void @extend(ptr) nounwind willreturn nofree nosync

define i8 @src(ptr noundef %p) {
  call void @extend(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}

; EXPECT: unknown growing-object
define i8 @tgt(ptr noundef %p) {
  %early = load i8, ptr %p
  call void @extend(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @src_claimed(ptr noundef dereferenceable(1) %p) {
  call void @extend(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}

; EXPECT: correct
define i8 @tgt_claimed(ptr noundef dereferenceable(1) %p) {
  %early = load i8, ptr %p
  call void @extend(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}
