; ModuleID = 'shape.cpp'
source_filename = "shape.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.Shape = type { ptr, [3 x i16], double }

@.str = private unnamed_addr constant [3 x i8] c"%d\00", align 1, !dbg !0
@_ZTV5Shape = external unnamed_addr constant { [3 x ptr] }, align 8, !dbg !8

; Function Attrs: mustprogress uwtable
define dso_local noundef i32 @_Z5totalPK5ShapejPU7_Atomici(ptr noundef %0, i32 noundef %1, ptr noundef captures(none) %2) local_unnamed_addr #0 personality ptr @__gxx_personality_v0 !dbg !26 {
  %4 = alloca %struct.Shape, align 8, !DIAssignID !43
    #dbg_assign(i1 poison, !39, !DIExpression(), !43, ptr %4, !DIExpression(), !44)
    #dbg_value(ptr %0, !36, !DIExpression(), !44)
    #dbg_value(i32 %1, !37, !DIExpression(), !44)
    #dbg_value(ptr %2, !38, !DIExpression(), !44)
  call void @llvm.lifetime.start.p0(ptr nonnull %4) #7, !dbg !45
    #dbg_value(ptr %4, !46, !DIExpression(), !56)
    #dbg_value(ptr %0, !54, !DIExpression(), !56)
  store ptr getelementptr inbounds nuw inrange(-16, 8) (i8, ptr @_ZTV5Shape, i64 16), ptr %4, align 8, !dbg !58, !tbaa !59, !DIAssignID !61
    #dbg_assign(ptr getelementptr inbounds nuw inrange(-16, 8) (i8, ptr @_ZTV5Shape, i64 16), !39, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !61, ptr %4, !DIExpression(), !44)
  %5 = getelementptr inbounds nuw i8, ptr %4, i64 8, !dbg !58
  %6 = getelementptr inbounds nuw i8, ptr %0, i64 8, !dbg !58
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %5, ptr noundef nonnull align 8 dereferenceable(16) %6, i64 16, i1 false), !dbg !62, !DIAssignID !63
    #dbg_assign(i1 poison, !39, !DIExpression(DW_OP_LLVM_fragment, 64, 128), !63, ptr %5, !DIExpression(), !44)
    #dbg_value(i32 0, !40, !DIExpression(), !44)
    #dbg_value(i32 0, !41, !DIExpression(), !64)
  %7 = icmp eq i32 %1, 0, !dbg !65
  br i1 %7, label %10, label %8, !dbg !67

8:                                                ; preds = %3
  %9 = getelementptr inbounds nuw i8, ptr %4, i64 16
  br label %12, !dbg !67

10:                                               ; preds = %39, %3
  %11 = phi i32 [ 0, %3 ], [ %40, %39 ], !dbg !68
  call void @_ZN5ShapeD1Ev(ptr noundef nonnull align 8 dereferenceable(24) %4) #7, !dbg !69
  call void @llvm.lifetime.end.p0(ptr nonnull %4) #7, !dbg !69
  ret i32 %11, !dbg !70

12:                                               ; preds = %8, %39
  %13 = phi i32 [ 0, %8 ], [ %40, %39 ]
  %14 = phi i32 [ 0, %8 ], [ %41, %39 ]
    #dbg_value(i32 %13, !40, !DIExpression(), !44)
    #dbg_value(i32 %14, !41, !DIExpression(), !64)
  %15 = urem i32 %14, 3, !dbg !71
  %16 = zext nneg i32 %15 to i64, !dbg !72
  %17 = getelementptr inbounds nuw i16, ptr %5, i64 %16, !dbg !72
  %18 = load i16, ptr %17, align 2, !dbg !73, !tbaa !74
  switch i16 %18, label %36 [
    i16 3, label %19
    i16 4, label %28
  ], !dbg !76

19:                                               ; preds = %12
  %20 = load ptr, ptr %0, align 8, !dbg !77, !tbaa !59
  %21 = load ptr, ptr %20, align 8, !dbg !77
  %22 = invoke noundef i32 %21(ptr noundef nonnull align 8 dereferenceable(24) %0, i32 noundef %14)
          to label %23 unwind label %26, !dbg !77

23:                                               ; preds = %19
  %24 = ashr i32 %22, 1, !dbg !79
  %25 = add nsw i32 %24, %13, !dbg !80
    #dbg_value(i32 %25, !40, !DIExpression(), !44)
  br label %39, !dbg !81

26:                                               ; preds = %36, %19
  %27 = landingpad { ptr, i32 }
          cleanup, !dbg !82
  call void @_ZN5ShapeD1Ev(ptr noundef nonnull align 8 dereferenceable(24) %4) #7, !dbg !69
  call void @llvm.lifetime.end.p0(ptr nonnull %4) #7, !dbg !69
  resume { ptr, i32 } %27, !dbg !69

28:                                               ; preds = %12
  %29 = tail call range(i32 0, 33) i32 @llvm.ctlz.i32(i32 %14, i1 true), !dbg !83
  %30 = uitofp nneg i32 %29 to double, !dbg !83
  %31 = load double, ptr %9, align 8, !dbg !84, !tbaa !85
  %32 = sitofp i32 %13 to double, !dbg !88
  %33 = fneg double %30, !dbg !88
  %34 = tail call double @llvm.fmuladd.f64(double %33, double %31, double %32), !dbg !89
  %35 = fptosi double %34 to i32, !dbg !90
    #dbg_value(i32 %35, !40, !DIExpression(), !44)
  br label %39, !dbg !91

36:                                               ; preds = %12
  %37 = atomicrmw add ptr %2, i32 1 seq_cst, align 4, !dbg !92
  %38 = add i32 %37, 1, !dbg !92
  invoke void (ptr, ...) @_Z6reportPKcz(ptr noundef nonnull @.str, i32 noundef %38)
          to label %39 unwind label %26, !dbg !93

39:                                               ; preds = %23, %28, %36
  %40 = phi i32 [ %13, %36 ], [ %25, %23 ], [ %35, %28 ], !dbg !44
    #dbg_value(i32 %40, !40, !DIExpression(), !44)
  %41 = add nuw i32 %14, 1, !dbg !94
    #dbg_value(i32 %41, !41, !DIExpression(), !64)
  %42 = icmp eq i32 %41, %1, !dbg !95
  br i1 %42, label %10, label %12, !dbg !96, !llvm.loop !97
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare i32 @__gxx_personality_v0(...)

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.ctlz.i32(i32, i1 immarg) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fmuladd.f64(double, double, double) #3

declare !dbg !102 void @_Z6reportPKcz(ptr noundef, ...) local_unnamed_addr #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind
declare !dbg !106 void @_ZN5ShapeD1Ev(ptr noundef nonnull align 8 dereferenceable(24)) unnamed_addr #5

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #6

attributes #0 = { mustprogress uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #7 = { nounwind }

!llvm.dbg.cu = !{!10}
!llvm.module.flags = !{!15, !16, !17, !18, !19, !20, !21}
!llvm.errno.tbaa = !{!22}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(scope: null, file: !2, line: 9, type: !3, isLocal: true, isDefinition: true)
!2 = !DIFile(filename: "shape.cpp", directory: ".", checksumkind: CSK_MD5, checksum: "13ba3de3544fb26bb6f43f7da16a3302")
!3 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 24, elements: !6)
!4 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !5)
!5 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!6 = !{!7}
!7 = !DISubrange(count: 3)
!8 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
!9 = distinct !DIGlobalVariable(name: "_vtable$", linkageName: "_ZTV5Shape", scope: !10, file: !2, type: !12, isLocal: false, isDefinition: true, declaration: !13, align: 64)
!10 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !2, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !11, splitDebugInlining: false, nameTableKind: None)
!11 = !{!0, !8}
!12 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!13 = !DIDerivedType(tag: DW_TAG_variable, name: "_vtable$", scope: !14, file: !2, baseType: !12, flags: DIFlagPrivate | DIFlagArtificial | DIFlagStaticMember)
!14 = !DICompositeType(tag: DW_TAG_structure_type, name: "Shape", file: !2, line: 1, size: 192, flags: DIFlagFwdDecl | DIFlagNonTrivial, identifier: "_ZTS5Shape")
!15 = !{i32 7, !"Dwarf Version", i32 5}
!16 = !{i32 2, !"Debug Info Version", i32 3}
!17 = !{i32 1, !"wchar_size", i32 4}
!18 = !{i32 8, !"PIC Level", i32 2}
!19 = !{i32 7, !"PIE Level", i32 2}
!20 = !{i32 7, !"uwtable", i32 2}
!21 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!22 = !{!23, !23, i64 0}
!23 = !{!"int", !24, i64 0}
!24 = !{!"omnipotent char", !25, i64 0}
!25 = !{!"Simple C++ TBAA"}
!26 = distinct !DISubprogram(name: "total", linkageName: "_Z5totalPK5ShapejPU7_Atomici", scope: !2, file: !2, line: 3, type: !27, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !10, retainedNodes: !35, keyInstructions: true)
!27 = !DISubroutineType(types: !28)
!28 = !{!29, !30, !32, !33}
!29 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!30 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !31, size: 64)
!31 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !14)
!32 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!33 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !34, size: 64)
!34 = !DIDerivedType(tag: DW_TAG_atomic_type, baseType: !29)
!35 = !{!36, !37, !38, !39, !40, !41}
!36 = !DILocalVariable(name: "shape", arg: 1, scope: !26, file: !2, line: 3, type: !30)
!37 = !DILocalVariable(name: "count", arg: 2, scope: !26, file: !2, line: 3, type: !32)
!38 = !DILocalVariable(name: "seen", arg: 3, scope: !26, file: !2, line: 3, type: !33)
!39 = !DILocalVariable(name: "copy", scope: !26, file: !2, line: 4, type: !14)
!40 = !DILocalVariable(name: "sum", scope: !26, file: !2, line: 5, type: !29)
!41 = !DILocalVariable(name: "i", scope: !42, file: !2, line: 6, type: !32)
!42 = distinct !DILexicalBlock(scope: !26, file: !2, line: 6, column: 3)
!43 = distinct !DIAssignID()
!44 = !DILocation(line: 0, scope: !26)
!45 = !DILocation(line: 4, column: 3, scope: !26)
!46 = !DILocalVariable(name: "this", arg: 1, scope: !47, type: !55, flags: DIFlagArtificial | DIFlagObjectPointer)
!47 = distinct !DISubprogram(name: "Shape", linkageName: "_ZN5ShapeC2ERKS_", scope: !14, file: !2, line: 1, type: !48, scopeLine: 1, flags: DIFlagArtificial | DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !10, declaration: !52, retainedNodes: !53, keyInstructions: true)
!48 = !DISubroutineType(types: !49)
!49 = !{null, !50, !51}
!50 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !14, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!51 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !31, size: 64)
!52 = !DISubprogram(name: "Shape", linkageName: "_ZN5ShapeC4ERKS_", scope: !14, type: !48, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!53 = !{!46, !54}
!54 = !DILocalVariable(arg: 2, scope: !47, type: !51, flags: DIFlagArtificial)
!55 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !14, size: 64)
!56 = !DILocation(line: 0, scope: !47, inlinedAt: !57)
!57 = distinct !DILocation(line: 4, column: 16, scope: !26)
!58 = !DILocation(line: 1, column: 8, scope: !47, inlinedAt: !57)
!59 = !{!60, !60, i64 0}
!60 = !{!"vtable pointer", !25, i64 0}
!61 = distinct !DIAssignID()
!62 = !DILocation(line: 1, column: 8, scope: !47, inlinedAt: !57, atomGroup: 1, atomRank: 1)
!63 = distinct !DIAssignID()
!64 = !DILocation(line: 0, scope: !42)
!65 = !DILocation(line: 6, column: 26, scope: !66, atomGroup: 14, atomRank: 1)
!66 = distinct !DILexicalBlock(scope: !42, file: !2, line: 6, column: 3)
!67 = !DILocation(line: 6, column: 3, scope: !42, atomGroup: 15, atomRank: 1)
!68 = !DILocation(line: 5, column: 7, scope: !26, atomGroup: 1, atomRank: 1)
!69 = !DILocation(line: 12, column: 1, scope: !26)
!70 = !DILocation(line: 12, column: 1, scope: !26, atomGroup: 13, atomRank: 1)
!71 = !DILocation(line: 6, column: 61, scope: !66)
!72 = !DILocation(line: 6, column: 48, scope: !66)
!73 = !DILocation(line: 6, column: 48, scope: !66, atomGroup: 5, atomRank: 3)
!74 = !{!75, !75, i64 0}
!75 = !{!"short", !24, i64 0}
!76 = !DILocation(line: 6, column: 40, scope: !66, atomGroup: 5, atomRank: 1)
!77 = !DILocation(line: 7, column: 27, scope: !78)
!78 = distinct !DILexicalBlock(scope: !66, file: !2, line: 6, column: 67)
!79 = !DILocation(line: 7, column: 35, scope: !78)
!80 = !DILocation(line: 7, column: 17, scope: !78, atomGroup: 6, atomRank: 2)
!81 = !DILocation(line: 7, column: 41, scope: !78, atomGroup: 7, atomRank: 1)
!82 = !DILocation(line: 12, column: 1, scope: !78)
!83 = !DILocation(line: 8, column: 20, scope: !78)
!84 = !DILocation(line: 8, column: 44, scope: !78)
!85 = !{!86, !87, i64 16}
!86 = !{!"_ZTS5Shape", !24, i64 8, !87, i64 16}
!87 = !{!"double", !24, i64 0}
!88 = !DILocation(line: 8, column: 17, scope: !78)
!89 = !DILocation(line: 8, column: 17, scope: !78, atomGroup: 8, atomRank: 3)
!90 = !DILocation(line: 8, column: 17, scope: !78, atomGroup: 8, atomRank: 2)
!91 = !DILocation(line: 8, column: 52, scope: !78, atomGroup: 9, atomRank: 1)
!92 = !DILocation(line: 9, column: 27, scope: !78)
!93 = !DILocation(line: 9, column: 14, scope: !78)
!94 = !DILocation(line: 6, column: 36, scope: !66, atomGroup: 10, atomRank: 2)
!95 = !DILocation(line: 6, column: 26, scope: !66, atomGroup: 3, atomRank: 1)
!96 = !DILocation(line: 6, column: 3, scope: !42, atomGroup: 4, atomRank: 1)
!97 = distinct !{!97, !98, !99, !100, !101}
!98 = !DILocation(line: 6, column: 3, scope: !42)
!99 = !DILocation(line: 10, column: 3, scope: !42)
!100 = !{!"llvm.loop.mustprogress"}
!101 = !{!"llvm.loop.unroll.disable"}
!102 = !DISubprogram(name: "report", linkageName: "_Z6reportPKcz", scope: !2, file: !2, line: 2, type: !103, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!103 = !DISubroutineType(types: !104)
!104 = !{null, !105, null}
!105 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4, size: 64)
!106 = !DISubprogram(name: "~Shape", linkageName: "_ZN5ShapeD1Ev", scope: !14, file: !2, line: 1, type: !107, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!107 = !DISubroutineType(types: !108)
!108 = !{null, !50}
