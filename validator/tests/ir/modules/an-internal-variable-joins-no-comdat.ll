; Incorrect: "the members of the remaining comdats must be discarded"; @s joins a comdat while @f, outside it, still uses @s.
; EXPECT @s: unknown linker-interface
; EXPECT @f: correct

$c = comdat any
@c = linkonce_odr global i32 0, comdat
@s = internal global i32 0
define i32 @f() {
  %v = load i32, ptr @s
  %w = add i32 %v, 1
  store i32 %w, ptr @s
  ret i32 %v
}

; TARGET

$c = comdat any
@c = linkonce_odr global i32 0, comdat
@s = internal global i32 0, comdat($c)
define i32 @f() {
  %v = load i32, ptr @s
  %w = add i32 %v, 1
  store i32 %w, ptr @s
  ret i32 %v
}
