; In each pair the target refines the source, mostly by making a choice that was open.

define i8 @src_undef(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}
define i8 @tgt_undef(i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}

define i8 @src_freeze() {
  %r = freeze i8 poison
  ret i8 %r
}
define i8 @tgt_freeze() {
  ret i8 7
}

define i64 @src_address() {
  %a = alloca i8
  %r = ptrtoint ptr %a to i64
  ret i64 %r
}
define i64 @tgt_address() {
  %b = alloca i64
  %a = alloca i8
  %r = ptrtoint ptr %a to i64
  ret i64 %r
}

define i1 @src_order_of_slots() {
  %a = alloca i8
  %b = alloca i8
  %r = icmp ult ptr %a, %b
  ret i1 %r
}
define i1 @tgt_order_of_slots() {
  %a = alloca i8
  %b = alloca i8
  %r = icmp ult ptr %a, %b
  ret i1 false
}

define i1 @src_elided_allocation() {
  %p = call ptr @malloc(i64 4)
  %r = icmp eq ptr %p, null
  call void @free(ptr %p)
  ret i1 %r
}
define i1 @tgt_elided_allocation() {
  ret i1 false
}

define ptr @src_elided_first_allocation() {
  %p = call ptr @malloc(i64 4)
  %q = call ptr @malloc(i64 4)
  ret ptr %q
}
define ptr @tgt_elided_first_allocation() {
  %q = call ptr @malloc(i64 4)
  ret ptr %q
}

define i32 @src_repeated_reader(ptr %p) {
  %a = call i32 @peek(ptr %p)
  %b = call i32 @peek(ptr %p)
  ret i32 %b
}
define i32 @tgt_repeated_reader(ptr %p) {
  %a = call i32 @peek(ptr %p)
  ret i32 %a
}

define i32 @src_copy_for_reader(ptr align 8 %p) {
  %a = alloca i64, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 8, i1 false)
  %r = call i32 @peek(ptr %a)
  ret i32 %r
}
define i32 @tgt_copy_for_reader(ptr align 8 %p) {
  %r = call i32 @peek(ptr %p)
  ret i32 %r
}

define i8 @src_private_slot() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @any()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_private_slot() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @any()
  %v = load i8, ptr %a
  ret i8 1
}

define i8 @src_uncaptured_slot() {
  %a = alloca i8
  call void @take(ptr captures(none) %a)
  store i8 1, ptr %a
  call void @any()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_uncaptured_slot() {
  %a = alloca i8
  call void @take(ptr captures(none) %a)
  store i8 1, ptr %a
  call void @any()
  %v = load i8, ptr %a
  ret i8 1
}

define i8 @src_shared_reference(ptr noalias readonly %p) {
  %a = load i8, ptr %p
  call void @take(ptr %p)
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_shared_reference(ptr noalias readonly %p) {
  %a = load i8, ptr %p
  call void @take(ptr %p)
  %b = load i8, ptr %p
  ret i8 %a
}

define void @src_dead_slot() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  ret void
}
define void @tgt_dead_slot() {
  %a = alloca i8
  %v = load i8, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  ret void
}

define i32 @src_inferred(ptr %p) {
  %r = call i32 @peek(ptr %p)
  ret i32 %r
}
define i32 @tgt_inferred(ptr readonly captures(none) %p) memory(argmem: read) nounwind willreturn {
  %r = call i32 @peek(ptr %p)
  ret i32 %r
}

define void @src_writable(ptr writable dereferenceable(1) %p) {
  ret void
}
define void @tgt_writable(ptr writable dereferenceable(1) %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

define void @src_empty_cleanup() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
done:
  ret void
}
define void @tgt_empty_cleanup() personality ptr @personality {
  call void @any()
  ret void
}

define void @src_blurred_result(ptr %p, ptr %q, i1 %c) {
  %r = select i1 %c, ptr %p, ptr %q
  %s = call noalias ptr @find(ptr %r)
  ret void
}
define void @tgt_blurred_result(ptr %p, ptr %q, i1 %c) {
  %r = select i1 %c, ptr %p, ptr %q
  %s = call noalias ptr @find(ptr %r)
  ret void
}

define void @src_copy_to_itself(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 4, i1 true)
  ret void
}
define void @tgt_copy_to_itself(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr noalias captures(none) %p, ptr %p, i64 4, i1 true)
  ret void
}

define void @src_poison_for_an_uncaptured_pointer(ptr captures(none) %p) {
  call void @take(ptr align 16 %p)
  ret void
}
define void @tgt_poison_for_an_uncaptured_pointer(ptr captures(none) %p) {
  call void @take(ptr %p)
  ret void
}
