; So a store of four bytes is not to it.

target datalayout = "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16"
target triple = "msp430"

declare float @sqrtf(float) memory(errnomem: write) nounwind willreturn

define i32 @src(ptr %p, float %x) {
  store i32 1, ptr %p
  %s = call float @sqrtf(float %x)
  %v = load i32, ptr %p
  ret i32 %v
}

; EXPECT: correct
define i32 @tgt(ptr %p, float %x) {
  store i32 1, ptr %p
  %s = call float @sqrtf(float %x)
  ret i32 1
}
