; Under this flag the loader may bind the call to another library's @one.
; EXPECT @f: incorrect
; EXPECT @one: correct

define i8 @f() {
  %v = call i8 @one()
  ret i8 %v
}

define i8 @one() {
  ret i8 1
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}

; TARGET

define i8 @f() {
  ret i8 1
}

define i8 @one() {
  ret i8 1
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
