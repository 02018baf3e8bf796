; EXPECT @f: correct
declare double @sqrt(double) #0

define double @f(double noundef %x) {
  %r = call double @sqrt(double %x) #1
  ret double %r
}

attributes #0 = { nounwind willreturn }
attributes #1 = { memory(none) }
; TARGET
declare double @sqrt(double) #0

define double @f(double noundef %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}

attributes #0 = { nounwind willreturn }
