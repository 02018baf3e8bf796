; The LangRef says so, and the model does not.

define i1 @src() {
e:
  br label %l
l:
  %n = phi i32 [9,%e],[%m,%l]
  %p = phi i32 [4,%e],[%v,%l]
  %ok = phi i1 [true,%e],[%o,%l]
  %v = call i32 @llvm.experimental.get.vector.length.i32(i32 %n, i32 4, i1 false)
  %c = icmp ule i32 %v, %p
  %o = and i1 %ok, %c
  %m = sub i32 %n, %v
  %d = icmp eq i32 %m, 0
  br i1 %d, label %x, label %l
x:
  ret i1 %o
}

; EXPECT: unknown unknown-intrinsic
define i1 @tgt() {
e:
  br label %l
l:
  %n = phi i32 [9,%e],[%m,%l]
  %p = phi i32 [4,%e],[%v,%l]
  %ok = phi i1 [true,%e],[%o,%l]
  %v = call i32 @llvm.experimental.get.vector.length.i32(i32 %n, i32 4, i1 false)
  %c = icmp ule i32 %v, %p
  %o = and i1 %ok, %c
  %m = sub i32 %n, %v
  %d = icmp eq i32 %m, 0
  br i1 %d, label %x, label %l
x:
  ret i1 true
}
