; In each pair, some context can tell the target from the source.

define i8 @src_flag(i8 %x) {
  %r = add i8 %x, 1
  ret i8 %r
}
define i8 @tgt_flag(i8 %x) {
  %r = add nuw i8 %x, 1
  ret i8 %r
}

define i8 @src_undef(i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_undef(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i32 @src_early_free(ptr %p) {
  %r = call i32 @peek(ptr %p)
  call void @free(ptr %p)
  ret i32 %r
}
define i32 @tgt_early_free(ptr %p) {
  call void @free(ptr %p)
  %r = call i32 @peek(ptr %p)
  ret i32 %r
}

define ptr @src_failing_allocation() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
define ptr @tgt_failing_allocation() {
  %p = call nonnull ptr @malloc(i64 4)
  ret ptr %p
}

define void @src_readonly(ptr %p) {
  %q = call ptr @find(ptr %p)
  store i8 0, ptr %q
  ret void
}
define void @tgt_readonly(ptr readonly %p) {
  %q = call ptr @find(ptr %p)
  store i8 0, ptr %q
  ret void
}

define void @src_capture(ptr %p) {
  store ptr %p, ptr @shared
  call void @any()
  store ptr null, ptr @shared
  ret void
}
define void @tgt_capture(ptr captures(none) %p) {
  store ptr %p, ptr @shared
  call void @any()
  store ptr null, ptr @shared
  ret void
}

define void @src_noalias(ptr %p, ptr %q) {
  store i8 0, ptr %p
  store i8 0, ptr %q
  ret void
}
define void @tgt_noalias(ptr noalias %p, ptr %q) {
  store i8 0, ptr %p
  store i8 0, ptr %q
  ret void
}

define void @src_scopes(ptr %p, ptr %q) {
  store i8 0, ptr %p, !alias.scope !3
  store i8 0, ptr %q
  ret void
}
define void @tgt_scopes(ptr %p, ptr %q) {
  store i8 0, ptr %p, !alias.scope !3
  store i8 0, ptr %q, !noalias !3
  ret void
}

define void @src_invariant(ptr %p) {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret void
}
define void @tgt_invariant(ptr %p) {
  %v = load i8, ptr %p, !invariant.load !0
  store i8 0, ptr %p
  ret void
}

define void @src_initializes(ptr %p) {
  store i8 0, ptr %p
  ret void
}
define void @tgt_initializes(ptr initializes((0, 2)) %p) {
  store i8 0, ptr %p
  ret void
}

define void @src_dead_on_unwind(ptr %p) {
  store i8 0, ptr %p
  call void @any()
  ret void
}
define void @tgt_dead_on_unwind(ptr dead_on_unwind %p) {
  store i8 0, ptr %p
  call void @any()
  ret void
}

define void @src_writable(ptr dereferenceable(1) %p) {
  ret void
}
define void @tgt_writable(ptr writable dereferenceable(1) %p) {
  ret void
}

define i32 @src_errno(ptr %p) {
  store i32 0, ptr %p
  call void @fail()
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_errno(ptr %p) {
  store i32 0, ptr %p
  call void @fail()
  %v = load i32, ptr %p
  ret i32 0
}

define void @src_nosync() {
  call void @any()
  ret void
}
define void @tgt_nosync() {
  call void @any() nosync
  ret void
}

define void @src_norecurse() {
  call void @any()
  ret void
}
define void @tgt_norecurse() norecurse {
  call void @any()
  ret void
}

define void @src_mustprogress() {
  br label %spin
spin:
  br label %spin
}
define void @tgt_mustprogress() mustprogress {
  br label %spin
spin:
  br label %spin
}

define void @src_clause() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
done:
  ret void
}
define void @tgt_clause() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr @class
  ret void
done:
  ret void
}

define void @src_tail() {
  %a = alloca i64
  call void @take(ptr %a)
  ret void
}
define void @tgt_tail() {
  %a = alloca i64
  tail call void @take(ptr %a)
  ret void
}

define signext i8 @src_extension(i8 %x) {
  ret i8 %x
}
define zeroext i8 @tgt_extension(i8 %x) {
  ret i8 %x
}

define void @src_volatile(ptr %p) {
  store volatile i8 0, ptr %p
  ret void
}
define void @tgt_volatile(ptr %p) {
  store i8 0, ptr %p
  ret void
}

define i8 @src_race(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_race(ptr %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret i8 %v
}
