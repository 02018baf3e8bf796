; A destructor becomes a constructor.
; EXPECT @llvm.global_dtors: incorrect calls
; EXPECT @llvm.global_ctors: incorrect calls

@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @act, ptr null }]

declare void @act()

; TARGET

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @act, ptr null }]

declare void @act()
