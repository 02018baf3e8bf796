; LangRef: "If either the alias or the aliasee may be replaced ..., any optimization cannot replace the alias with the aliasee".
; EXPECT @f: unknown replaceable-aliasee

@v = weak global i32 1
@al = alias i32, ptr @v
define void @f() {
  store i32 2, ptr @al
  ret void
}

; TARGET

@v = weak global i32 1
@al = alias i32, ptr @v
define void @f() {
  store i32 2, ptr @v
  ret void
}
