; It lies before the function.
; EXPECT @g: correct
; EXPECT @f: unknown

define void @g() prefix i32 123 {
  ret void
}

define i32 @f() {
  %a = getelementptr inbounds i32, ptr @g, i32 -1
  %b = load i32, ptr %a, align 4
  ret i32 %b
}

; TARGET

define void @g() prefix i32 123 {
  ret void
}

define i32 @f() {
  ret i32 0
}
