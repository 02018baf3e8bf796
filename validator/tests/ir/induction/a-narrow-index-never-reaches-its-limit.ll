; The bits of the pointer above the index never change, so the loop may not end.
; EXPECT @f: bounded | unknown | incorrect

target datalayout = "e-p:64:64:64:32"
define i32 @f(ptr noundef %a, ptr noundef %b) {
entry:
  br label %loop
loop:
  %i = phi ptr [%a, %entry], [%j, %loop]
  %j = getelementptr i8, ptr %i, i32 1
  %c = icmp ne ptr %j, %b
  br i1 %c, label %loop, label %exit
exit:
  ret i32 0
}

; TARGET
target datalayout = "e-p:64:64:64:32"
define i32 @f(ptr noundef %a, ptr noundef %b) {
entry:
  ret i32 0
}
