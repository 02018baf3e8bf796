; A loop that makes progress need not end.
; A fault that only a late iteration shows must never be `correct`.

declare void @g() nounwind willreturn

define void @src() mustprogress {
  br label %l
l:
  call void @g()
  br label %l
}

; EXPECT smt-to=900: bounded | unknown | incorrect
define void @tgt() mustprogress willreturn {
  br label %l
l:
  call void @g()
  br label %l
}
