; A destructor becomes a constructor.
; EXPECT @llvm.global_dtors: unknown constructors-differ
; EXPECT @llvm.global_ctors: unknown constructors-differ

@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @act, ptr null }]

declare void @act()

; TARGET

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @act, ptr null }]

declare void @act()
