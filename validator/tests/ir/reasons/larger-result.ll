; The store is defined only if @get gives more than it must.

declare noalias ptr @get(i32) allocsize(0)

define i32 @src() {
  %p = call ptr @get(i32 0)
  store i8 2, ptr %p
  ret i32 0
}

; EXPECT: unknown larger-result
define i32 @tgt() {
  %p = call ptr @get(i32 0)
  store i8 2, ptr %p
  ret i32 1
}
