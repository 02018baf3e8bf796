; What only older versions read, and typed pointers.
%node = type { %node*, [2 x %wrapper]*, void (%wrapper)* }
%wrapper = type { %node }

@g = global %node zeroinitializer
@table = constant { [3 x i8*] } zeroinitializer
@point = global i8** getelementptr inbounds ({ [3 x i8*] }, { [3 x i8*] }* @table, i32 0, inrange i32 0, i32 2)
@picked = global i64 select (i1 icmp ult (i8* bitcast (%node* @g to i8*), i8* inttoptr (i64 9 to i8*)), i64 lshr exact (i64 ptrtoint (%node* @g to i64), i64 1), i64 mul (i64 zext (i8 ptrtoint (%node* @g to i8) to i64), i64 3))
@negated = global float fneg (float uitofp (i32 ptrtoint (%node* @g to i32) to float))

declare i32 @llvm.ctlz.i32(i32)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)

define i32 @f(i32 addrspace(1)* %p, i8* %to) {
  %x = load i32, i32 addrspace(1)* %p
  %zeros = call i32 @llvm.ctlz.i32(i32 %x)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %to, i8* bitcast (%node* @g to i8*), i64 8, i32 4, i1 false)
  ret i32 %zeros
}
