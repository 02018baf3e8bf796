; No sequence of calls by one thread shows it.
; EXPECT @pub: bounded
; EXPECT @get: unknown thread-ordering

@flag = internal global i32 0
@d = internal global i32 0

define void @pub(i32 %x) {
  store i32 %x, ptr @d
  store atomic i32 1, ptr @flag release, align 4
  ret void
}

define i32 @get() {
  %f = load atomic i32, ptr @flag acquire, align 4
  %c = icmp ne i32 %f, 0
  br i1 %c, label %t, label %n
t:
  %v = load i32, ptr @d
  ret i32 %v
n:
  ret i32 0
}

; TARGET

@flag = internal global i32 0
@d = internal global i32 0

define void @pub(i32 %x) {
  store i32 %x, ptr @d
  store atomic i32 1, ptr @flag release, align 4
  ret void
}

define i32 @get() {
  %v = load i32, ptr @d
  %f = load atomic i32, ptr @flag acquire, align 4
  %c = icmp ne i32 %f, 0
  br i1 %c, label %t, label %n
t:
  ret i32 %v
n:
  ret i32 0
}
