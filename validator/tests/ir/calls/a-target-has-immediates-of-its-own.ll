; `I` takes only a constant.

target triple = "x86_64-unknown-linux-gnu"

define i32 @src(i1 noundef %c, i32 %x) {
  br i1 %c, label %a, label %b
a:
  %r = call i32 asm "roll $2, $0", "=r,0,I"(i32 %x, i32 3)
  ret i32 %r
b:
  %t = call i32 asm "roll $2, $0", "=r,0,I"(i32 %x, i32 4)
  ret i32 %t
}

; EXPECT: unknown assembly-immediate
define i32 @tgt(i1 noundef %c, i32 %x) {
  %s = select i1 %c, i32 3, i32 4
  %t = call i32 asm "roll $2, $0", "=r,0,I"(i32 %x, i32 %s)
  ret i32 %t
}
