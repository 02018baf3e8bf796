; EXPECT @f: unknown other-personality
@A = external constant ptr
@B = external constant ptr

declare i32 @__gxx_personality_v0(...)

declare void @t()

declare void @u(i32)

define void @f() personality ptr @__gxx_personality_v0 {
  invoke void @t()
          to label %k unwind label %l

k:
  ret void

l:
  %x = landingpad { ptr, i32 }
          catch ptr @B
          catch ptr @A
  %s = extractvalue { ptr, i32 } %x, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %c = icmp eq i32 %a, %s
  %z = zext i1 %c to i32
  call void @u(i32 %z)
  ret void
}

declare i32 @llvm.eh.typeid.for.p0(ptr) #0

attributes #0 = { nounwind memory(none) }
; TARGET
@A = external constant ptr
@B = external constant ptr

declare i32 @__gxx_personality_v0(...)

declare void @t()

declare void @u(i32)

define void @f() personality ptr @__gxx_personality_v0 {
  invoke void @t()
          to label %k unwind label %l

k:
  ret void

l:
  %x = landingpad { ptr, i32 }
          catch ptr @B
          catch ptr @A
  %s = extractvalue { ptr, i32 } %x, 1
  %a = call i32 @cold()
  %c = icmp eq i32 %a, %s
  %z = zext i1 %c to i32
  call void @u(i32 %z)
  ret void
}

define internal i32 @cold() personality ptr @__gxx_personality_v0 {
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  ret i32 %a
}

declare i32 @llvm.eh.typeid.for.p0(ptr) #0

attributes #0 = { nounwind memory(none) }
