; Whoever calls @g owes its `noundef`, by name or not.

declare void @g(i32 noundef)

define void @src(ptr %p, i32 %x) {
  call void %p(i32 %x)
  ret void
}

; EXPECT: correct
define void @tgt(ptr %p, i32 %x) {
  %is_g = icmp eq ptr %p, @g
  br i1 %is_g, label %direct, label %indirect
direct:
  call void @g(i32 %x)
  ret void
indirect:
  call void %p(i32 %x)
  ret void
}
