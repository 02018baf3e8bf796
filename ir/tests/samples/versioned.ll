; Written for LLVM 22, with what older versions spell another way.
@table = constant { [3 x ptr], [2 x ptr] } zeroinitializer
@point = global ptr getelementptr inbounds inrange(-16, 8) ({ [3 x ptr], [2 x ptr] }, ptr @table, i32 0, i32 0, i32 2)

declare void @effects(ptr captures(none), ptr captures(address, provenance)) memory(argmem: read)

define <4 x i8> @f(i32 %x) !dbg !3 {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
    #dbg_declare(ptr %slot, !5, !DIExpression(), !7)
    #dbg_value(!DIArgList(i32 %x, i32 1), !8, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !7)
  ret <4 x i8> splat (i8 3), !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: null, file: !1, type: !4, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "slot", scope: !3, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 1, scope: !3)
!8 = !DILocalVariable(name: "sum", scope: !3, type: !6)
