; EXPECT @f: bounded defined-inputs
define void @f(ptr %p) {
e:
  br label %h

h:
  %v = load atomic i32, ptr %p acquire, align 4
  %c = icmp eq i32 %v, 0
  br i1 %c, label %h, label %x

x:
  ret void
}
; TARGET
define void @f(ptr %p) #0 {
e:
  br label %h

h:
  %v = load atomic i32, ptr %p acquire, align 4
  %c = icmp eq i32 %v, 0
  br i1 %c, label %h, label %x

x:
  ret void
}

attributes #0 = { mustprogress }
