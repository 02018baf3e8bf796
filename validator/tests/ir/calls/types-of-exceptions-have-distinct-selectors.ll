; Of two clauses, one applies.
; EXPECT @f: correct

@A = constant i8 1
@B = constant i8 2
declare i32 @__gxx_personality_v0(...)
declare void @g()
define i1 @f() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %ok unwind label %p
ok: ret i1 0
p: %e = landingpad {ptr, i32} catch ptr @A catch ptr @B
  %s = extractvalue {ptr, i32} %e, 1
  %t = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %c = icmp eq i32 %s, %t
  ret i1 %c
}

; TARGET

@A = constant i8 1
@B = constant i8 2
declare i32 @__gxx_personality_v0(...)
declare void @g()
define i1 @f() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %ok unwind label %p
ok: ret i1 0
p: %e = landingpad {ptr, i32} catch ptr @A catch ptr @B
  %s = extractvalue {ptr, i32} %e, 1
  %t = call i32 @llvm.eh.typeid.for.p0(ptr @B)
  %c = icmp ne i32 %s, %t
  ret i1 %c
}
