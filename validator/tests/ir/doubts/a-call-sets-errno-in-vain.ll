; EXPECT @f: unknown write-only-call
declare ptr @__errno_location() #0

declare double @m(double) #1

define void @f(double %x) {
  %r = call double @m(double %x)
  %e = call ptr @__errno_location()
  store i32 0, ptr %e, align 4
  ret void
}

attributes #0 = { nounwind willreturn memory(none) }
attributes #1 = { nosync nounwind willreturn memory(errnomem: write) }
; TARGET
declare ptr @__errno_location() #0

declare double @m(double) #1

define void @f(double %x) {
  %e = call ptr @__errno_location()
  store i32 0, ptr %e, align 4
  ret void
}

attributes #0 = { nounwind willreturn memory(none) }
attributes #1 = { nosync nounwind willreturn memory(errnomem: write) }
