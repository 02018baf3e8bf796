; EXPECT @f: unknown library-call
declare i32 @memcmp(ptr, ptr, i64) #0

define { i32, i32 } @f(ptr noundef %a, ptr noundef %b) {
  %x = call i32 @memcmp(ptr %a, ptr %b, i64 2)
  %r = insertvalue { i32, i32 } poison, i32 %x, 0
  %s = insertvalue { i32, i32 } %r, i32 %x, 1
  ret { i32, i32 } %s
}

attributes #0 = { nounwind willreturn memory(argmem: read) }
; TARGET
declare i32 @memcmp(ptr, ptr, i64) #0

define { i32, i32 } @f(ptr noundef %a, ptr noundef %b) {
  %x = call i32 @memcmp(ptr %a, ptr %b, i64 2)
  %y = call i32 @memcmp(ptr %a, ptr %b, i64 2)
  %r = insertvalue { i32, i32 } poison, i32 %x, 0
  %s = insertvalue { i32, i32 } %r, i32 %y, 1
  ret { i32, i32 } %s
}

attributes #0 = { nounwind willreturn memory(argmem: read) }
