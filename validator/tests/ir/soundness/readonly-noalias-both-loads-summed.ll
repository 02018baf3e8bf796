; @g cannot write the object: not through %p, which is readonly, nor otherwise, since it is noalias. GVN makes this fold.

declare void @g(ptr)

define i32 @src(ptr noalias noundef readonly align 4 dereferenceable(4) %p) {
  %a = load i32, ptr %p
  call void @g(ptr %p)
  %b = load i32, ptr %p
  %s = add i32 %a, %b
  ret i32 %s
}

; EXPECT: correct
define i32 @tgt(ptr noalias noundef readonly align 4 dereferenceable(4) %p) {
  %a = load i32, ptr %p
  call void @g(ptr %p)
  %s = add i32 %a, %a
  ret i32 %s
}
