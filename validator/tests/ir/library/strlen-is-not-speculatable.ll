; EXPECT @f: unknown new-guarantee
@s = constant [2 x i8] c"a\00"

declare i64 @strlen(ptr) #0

define i64 @f() {
  %r = call i64 @strlen(ptr @s)
  ret i64 %r
}

attributes #0 = { nounwind willreturn memory(argmem: read) }
; TARGET
@s = constant [2 x i8] c"a\00"

declare i64 @strlen(ptr) #0

define i64 @f() {
  %r = call i64 @strlen(ptr @s)
  ret i64 %r
}

attributes #0 = { nounwind speculatable willreturn memory(argmem: read) }
