; What a call claims to be dereferenceable may stay so.

declare void @any()
declare void @keep(ptr)

define void @inner(ptr %p) {
  call void @any()
  call void @keep(ptr  %p)
  ret void
}

define void @src(ptr %p) {
  call void @inner(ptr dereferenceable(16) %p)
  ret void
}

; EXPECT: unknown lasting-dereferenceable
define void @tgt(ptr %p) {
  call void @any()
  call void @keep(ptr dereferenceable(16) %p)
  ret void
}
