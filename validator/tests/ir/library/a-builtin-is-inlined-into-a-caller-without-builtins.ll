; Both sides make the same call.
; EXPECT @f: unknown library-call

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define internal i64 @g(ptr %p) {
  %l = call i64 @strlen(ptr %p)
  ret i64 %l
}
define i64 @f(ptr %p) "no-builtins" {
  %r = call i64 @g(ptr %p)
  ret i64 %r
}
declare i64 @strlen(ptr)

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i64 @f(ptr %p) #0 {
  %l.i = call i64 @strlen(ptr %p)
  ret i64 %l.i
}

declare i64 @strlen(ptr)

attributes #0 = { "no-builtins" }
