; A declaration may gain what C promises of the function, and nothing else.
; EXPECT @known: correct
; EXPECT @overstated: unknown library-call
; EXPECT @barred: incorrect
; EXPECT @mistyped: unknown library-call
; EXPECT @defined_arguments: correct

declare i64 @strtol(ptr, ptr, i32)
declare ptr @fopen(ptr, ptr)
declare i32 @atoi(ptr) nobuiltin
declare i32 @getc(ptr, i32)
declare i64 @fwrite(ptr, i64, i64, ptr)

define i64 @known(ptr %p, ptr %q) {
  %r = call i64 @strtol(ptr %p, ptr %q, i32 10)
  ret i64 %r
}

define ptr @overstated(ptr %p, ptr %q) {
  %r = call ptr @fopen(ptr %p, ptr %q)
  ret ptr %r
}

define i32 @barred(ptr %p) {
  %r = call i32 @atoi(ptr %p)
  ret i32 %r
}

define i32 @mistyped(ptr %p) {
  %r = call i32 @getc(ptr %p, i32 0)
  ret i32 %r
}

define i64 @defined_arguments(ptr %p, i64 %n, ptr %f) {
  %r = call i64 @fwrite(ptr %p, i64 %n, i64 %n, ptr %f)
  ret i64 %r
}

; TARGET

declare i64 @strtol(ptr readonly, ptr captures(none), i32) nounwind willreturn nofree
declare ptr @fopen(ptr readnone, ptr)
declare i32 @atoi(ptr captures(none)) nobuiltin
declare i32 @getc(ptr captures(none), i32)
declare i64 @fwrite(ptr noundef, i64, i64, ptr noundef)

define i64 @known(ptr %p, ptr %q) {
  %r = call i64 @strtol(ptr %p, ptr %q, i32 10)
  ret i64 %r
}

define ptr @overstated(ptr %p, ptr %q) {
  %r = call ptr @fopen(ptr %p, ptr %q)
  ret ptr %r
}

define i32 @barred(ptr %p) {
  %r = call i32 @atoi(ptr %p)
  ret i32 %r
}

define i32 @mistyped(ptr %p) {
  %r = call i32 @getc(ptr %p, i32 0)
  ret i32 %r
}

define i64 @defined_arguments(ptr %p, i64 %n, ptr %f) {
  %r = call i64 @fwrite(ptr %p, i64 %n, i64 %n, ptr %f)
  ret i64 %r
}
