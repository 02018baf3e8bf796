; What the linker is told stays, but for what a pass is free to change.
; EXPECT @packed: incorrect global
; EXPECT @counter: incorrect global
; EXPECT @table: unknown internal-initializer
; EXPECT @outside: unknown linker-interface
; EXPECT @theirs: incorrect global
; EXPECT @count: correct
; EXPECT @discardable: incorrect global
; EXPECT @hidden: incorrect global
; EXPECT @reads: incorrect ub
; EXPECT @<module>: unknown linker-interface

module asm "nop"

@free = global i16 0, align 2
@packed = global i16 0, section "row", align 2
@counter = internal thread_local(localexec) global i8 0
@table = private constant i64 1, align 8
@outside = external global i8
@theirs = external global i64, align 2

define ptr @count() {
  store i8 1, ptr @counter
  ret ptr null
}

define weak_odr void @discardable() {
  ret void
}

define void @hidden() {
  ret void
}

define i64 @reads() {
  %v = load i64, ptr @theirs, align 2
  ret i64 %v
}

; TARGET

@free = local_unnamed_addr global i16 0, align 8
@packed = global i16 0, section "row", align 8
@counter = internal global i8 0
@table = private constant i64 1, align 2
@outside = external constant i8
@theirs = external global i64, align 8

define ptr @count() local_unnamed_addr {
  store i8 1, ptr @counter
  ret ptr null
}

define linkonce_odr void @discardable() {
  ret void
}

define hidden void @hidden() {
  ret void
}

define i64 @reads() {
  %v = load i64, ptr @theirs, align 8
  ret i64 %v
}
