; `llvm.lifetime.start` does not undo `llvm.stackrestore`.
; EXPECT @f: incorrect

declare void @use(ptr captures(none))

define void @f() {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca [16 x i8], align 1
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.stackrestore.p0(ptr %s)
  %b = alloca [16 x i8], align 1
  call void @llvm.lifetime.start.p0(ptr %b)
  store i8 1, ptr %b, align 1
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #0

declare void @llvm.lifetime.start.p0(ptr captures(none)) #0

declare void @llvm.stackrestore.p0(ptr) #1

declare ptr @llvm.stacksave.p0() #1

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #1 = { nocallback nofree nosync nounwind willreturn }

; TARGET

declare void @use(ptr captures(none))

define void @f() {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca [16 x i8], align 1
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.stackrestore.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a, align 1
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #0

declare void @llvm.lifetime.start.p0(ptr captures(none)) #0

declare void @llvm.stackrestore.p0(ptr) #1

declare ptr @llvm.stacksave.p0() #1

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #1 = { nocallback nofree nosync nounwind willreturn }
