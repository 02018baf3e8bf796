; A volatile load may give poison.
; EXPECT @f: unknown new-guarantee

target triple = "x86_64-unknown-linux-gnu"

@exported = global i64 0, align 8

define internal i32 @helper(ptr %a0) {
  br i1 false, label %then3, label %next4

then3:
  br label %next4

next4:
  %v7 = load volatile i32, ptr @exported, align 4
  ret i32 %v7
}

define ptr @f(ptr %a0) {
  %v4 = call i32 @helper(ptr %a0)
  ret ptr %a0
}

; TARGET

target triple = "x86_64-unknown-linux-gnu"

@exported = global i64 0, align 8

define internal i32 @helper(ptr %a0) nocreateundeforpoison {
  br i1 false, label %then3, label %next4

then3:
  br label %next4

next4:
  %v7 = load volatile i32, ptr @exported, align 4
  ret i32 %v7
}

define ptr @f(ptr %a0) {
  %v4 = call i32 @helper(ptr %a0)
  ret ptr %a0
}
