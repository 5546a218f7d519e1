; New instructions take the location of the one they replace, and debug records follow values.
; RUN: lowerkit %s --target dxil | FileCheck %s
; RUN: lowerkit %s --target dxil | llvm-as -o /dev/null 2>&1 | not grep .

; CHECK:      %mix.t0 = fsub float %b, %a, !dbg !5{{$}}
; CHECK-NEXT: %mix.t1 = fmul float %t, %mix.t0, !dbg !5{{$}}
; CHECK-NEXT: %mix = fadd float %a, %mix.t1, !dbg !5, !note !7 ; blend
; CHECK-NEXT: #dbg_value(float %mix, !4, !DIExpression(), !5)
; CHECK:      %sum.i1 = fdiv float %v.i1, %v.i1, !dbg !6, !fpmath !8
; CHECK-NEXT: #dbg_value(<2 x float> poison, !4, !DIExpression(), !6)
; CHECK-NEXT: #dbg_value(!DIArgList(float %sum.i0, float %mix), !4,
; CHECK-NEXT: %r = fmul float %sum.i0, %mix, !dbg !6
define float @shade(float %a, float %b, float %t, <2 x float> %v) !dbg !3 {
  %mix = call float @llvm.dx.lerp.f32(float %a, float %b, float %t), !dbg !5, !note !7 ; blend
    #dbg_value(float %mix, !4, !DIExpression(), !5)
  %sum = fdiv <2 x float> %v, %v, !dbg !6, !fpmath !8
    #dbg_value(<2 x float> %sum, !4, !DIExpression(), !6)
  %x = extractelement <2 x float> %sum, i64 0, !dbg !6
    #dbg_value(!DIArgList(float %x, float %mix), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !6)
  %r = fmul float %x, %mix, !dbg !6
  ret float %r, !dbg !6
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "shade.hlsl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "shade", file: !1, type: !9, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!4 = !DILocalVariable(name: "mix", scope: !3)
!5 = !DILocation(line: 2, column: 3, scope: !3)
!6 = !DILocation(line: 3, column: 3, scope: !3)
!7 = !{!"kept"}
!8 = !{float 2.5}
!9 = !DISubroutineType(types: !{})
