; A function is held to its attributes.

declare void @any()
declare void @take(ptr)
declare ptr @malloc(i64)
@g = global ptr null

; EXPECT: correct
define void @src1(ptr noundef %p) {
  load i8, ptr %p
  ret void
}

; EXPECT: correct
define void @tgt1a(ptr noundef readonly %p)  {
  load i8, ptr %p
  ret void
}

; EXPECT: correct
define void @tgt1b(ptr noundef captures(none) %p)  {
  load i8, ptr %p
  ret void
}

; EXPECT: correct
define void @tgt1c(ptr noundef  %p) memory(read) {
  load i8, ptr %p
  ret void
}

; EXPECT: correct
define void @src2(ptr noundef %p) {
  store i8 0, ptr %p
  ret void
}

; EXPECT: incorrect
define void @tgt2a(ptr noundef readonly %p)  {
  store i8 0, ptr %p
  ret void
}

; EXPECT: incorrect
define void @tgt2b(ptr noundef  %p) memory(read) {
  store i8 0, ptr %p
  ret void
}

; EXPECT: correct
define void @tgt2c(ptr noundef  %p) memory(argmem: readwrite) {
  store i8 0, ptr %p
  ret void
}

; EXPECT: correct
define void @src3(ptr noundef %p) {
  store ptr %p, ptr @g
  ret void
}

; EXPECT: incorrect
define void @tgt3(ptr noundef captures(none) %p)  {
  store ptr %p, ptr @g
  ret void
}

; EXPECT: correct
define void @src4(ptr noundef %p) {
  call void @take(ptr captures(none) %p)
  ret void
}

; EXPECT: correct
define void @tgt4(ptr noundef captures(none) %p)  {
  call void @take(ptr captures(none) %p)
  ret void
}

; EXPECT: correct
define void @src5(ptr noundef %p) {
  call void @take(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @tgt5(ptr noundef captures(none) %p)  {
  call void @take(ptr %p)
  ret void
}

; EXPECT: correct
define void @src6(ptr noundef %p) {
  store ptr null, ptr @g
  ret void
}

; EXPECT: incorrect
define void @tgt6(ptr noundef  %p) memory(argmem: readwrite) {
  store ptr null, ptr @g
  ret void
}

; EXPECT: correct
define void @src7(ptr noundef %p) {
  call void @any() nounwind
  ret void
}

; EXPECT: correct
define void @tgt7(ptr noundef  %p) nounwind {
  call void @any() nounwind
  ret void
}

; EXPECT: correct
define void @src8(ptr noundef %p) {
  call void @any()
  ret void
}

; EXPECT: incorrect
define void @tgt8a(ptr noundef  %p) nounwind {
  call void @any()
  ret void
}

; EXPECT: incorrect
define void @tgt8b(ptr noundef  %p) willreturn {
  call void @any()
  ret void
}

; EXPECT: incorrect
define void @tgt8c(ptr noundef  %p) nofree {
  call void @any()
  ret void
}

; EXPECT: incorrect
define void @tgt8d(ptr noundef  %p) noreturn {
  call void @any()
  ret void
}

; EXPECT: correct
define void @src9(ptr noundef %p) {
  call void @any() willreturn
  ret void
}

; EXPECT: correct
define void @tgt9(ptr noundef  %p) willreturn {
  call void @any() willreturn
  ret void
}

; EXPECT: correct
define void @src10(ptr noundef %p) {
  call void @any() nofree
  ret void
}

; EXPECT: correct
define void @tgt10(ptr noundef  %p) nofree {
  call void @any() nofree
  ret void
}

; EXPECT: correct
define void @src11(ptr noundef %p) {
  call void @any() noreturn
  ret void
}

; EXPECT: correct
define void @tgt11(ptr noundef  %p) noreturn {
  call void @any() noreturn
  ret void
}
