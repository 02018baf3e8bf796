; RUN: opt -passes=instcombine -S < %s
; Calls of the C library and masked accesses whose arguments are partly known.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@word = constant [6 x i8] c"ab\00cd\00"

define i64 @length_at_offset(i64 %n) {
  %m = and i64 %n, 1
  %g = getelementptr inbounds [6 x i8], ptr @word, i64 0, i64 %m
  %r = call i64 @strlen(ptr %g)
  ret i64 %r
}

define i1 @is_empty(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

define i64 @bounded_length(i64 %n) {
  %r = call i64 @strnlen(ptr @word, i64 %n)
  ret i64 %r
}

define i1 @equal_bytes(ptr %p, ptr %q) {
  %d = call i32 @memcmp(ptr %p, ptr %q, i64 2)
  %r = icmp eq i32 %d, 0
  ret i1 %r
}

define i1 @equal_prefix(ptr dereferenceable(4) %p) {
  %d = call i32 @strncmp(ptr %p, ptr @word, i64 2)
  %r = icmp eq i32 %d, 0
  ret i1 %r
}

define ptr @find_byte(i32 %c) {
  %r = call ptr @memchr(ptr @word, i32 %c, i64 2)
  ret ptr %r
}

define i1 @has_character(i32 %c) {
  %f = call ptr @strchr(ptr @word, i32 %c)
  %r = icmp ne ptr %f, null
  ret i1 %r
}

define ptr @copy_string(ptr %p) {
  %r = call ptr @stpcpy(ptr %p, ptr @word)
  ret ptr %r
}

define i32 @magnitude(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}

define i32 @first_set(i32 %x) {
  %r = call i32 @ffs(i32 %x)
  ret i32 %r
}

define i32 @digit(i32 %x) {
  %r = call i32 @isdigit(i32 %x)
  ret i32 %r
}

declare i32 @abs(i32)
declare i32 @ffs(i32)
declare i32 @isdigit(i32)
declare ptr @memchr(ptr, i32, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @stpcpy(ptr, ptr)
declare ptr @strchr(ptr, i32)
declare i64 @strlen(ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i64 @strnlen(ptr, i64)
