; What only newer versions read.
@g = global i64 ptrtoaddr (ptr getelementptr nusw nuw (i8, ptr @g, i64 1) to i64), code_model "large"
@signed = global ptr ptrauth (ptr @g, i32 0, i64 7)

declare void @effects(ptr captures(address_is_null, ret: address, provenance) initializes((0, 4), (8, 12)) dead_on_return, target("spirv.Event")) memory(read, argmem: readwrite, errnomem: write, target_mem0: none)

define range(i8 -3, 4) i8 @f(i32 %5, float nofpclass(nan pinf) %x, ptr %p) nocreateundeforpoison {
  /* Numbers may skip. */
  %9 = trunc nuw nsw i32 %5 to i8
  %or = or disjoint i8 %9, 1
  %wide = zext nneg i8 %or to i32
  %less = icmp samesign ult i32 %wide, %5
  %double = fpext contract float %x to double
  %all = add <vscale x 2 x i8> splat (i8 1), zeroinitializer
  %old = atomicrmw usub_sat ptr %p, i8 1 seq_cst
  %order = call i8 @llvm.scmp.i8.i32(i32 %wide, i32 %5)
  ret i8 %order
}
