; A new variable in a section may be run.
; EXPECT @f: correct
; EXPECT @p: unknown linker-interface

declare void @h(i32)

define internal void @a() {
  call void @h(i32 1)
  ret void
}

define internal void @b() {
  call void @h(i32 2)
  ret void
}

define void @f() {
  ret void
}

; TARGET

declare void @h(i32)
@p = global ptr @a, section ".init_array"

define internal void @a() {
  call void @h(i32 1)
  ret void
}

define internal void @b() {
  call void @h(i32 2)
  ret void
}

define void @f() {
  ret void
}
