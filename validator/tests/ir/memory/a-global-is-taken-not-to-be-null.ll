; The LangRef allows this under `null_pointer_is_valid`.

@g = global i32 0

define i1 @src() null_pointer_is_valid {
  %r = icmp eq ptr @g, null
  ret i1 %r
}

; EXPECT: unknown object-at-null
define i1 @tgt() null_pointer_is_valid {
  ret i1 false
}
