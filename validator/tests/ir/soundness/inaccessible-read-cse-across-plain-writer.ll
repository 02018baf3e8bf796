; @t cannot touch inaccessible memory, which is all that @r reads, so both calls of @r agree.

declare i32 @r() memory(inaccessiblemem: read) nounwind willreturn
declare void @t() memory(readwrite, inaccessiblemem: none)

define i32 @src() {
  %a = call i32 @r()
  call void @t()
  %b = call i32 @r()
  ret i32 %b
}

; EXPECT: correct
define i32 @tgt() {
  %a = call i32 @r()
  call void @t()
  ret i32 %a
}
