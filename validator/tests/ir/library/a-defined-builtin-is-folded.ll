; LLVM goes by the name.
; EXPECT @strlen: correct
; EXPECT @f: unknown library-definition

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@x = private constant [3 x i8] c"ab\00"
declare i64 @impl(ptr)
define i64 @strlen(ptr %p) nobuiltin {
  %r = call i64 @impl(ptr %p)
  ret i64 %r
}
define i64 @f() {
  %l = call i64 @strlen(ptr @x) builtin
  ret i64 %l
}

; TARGET

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@x = private constant [3 x i8] c"ab\00"

declare i64 @impl(ptr)

define i64 @strlen(ptr %p) #0 {
  %r = call i64 @impl(ptr %p)
  ret i64 %r
}

define i64 @f() {
  ret i64 2
}

attributes #0 = { nobuiltin }
