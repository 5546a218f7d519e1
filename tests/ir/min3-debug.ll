; A debug record is not a use, and the fold keeps the outer instruction's location.
; RUN: lowerkit %s --cpu gfx900 | FileCheck %s
; RUN: lowerkit %s --cpu gfx900 | llc -mcpu=gfx900 -filetype=obj -o /dev/null

target triple = "amdgcn-amd-amdhsa"

; CHECK: #dbg_value(i16 poison,
; CHECK: %y = call i16 asm "v_min3_u16 {{.*}}"(half {{.*}}, !dbg !7
define i16 @f(i16 %a, i16 %b, i16 %c) !dbg !3 {
  %x = call i16 @llvm.umin.i16(i16 %a, i16 %b), !dbg !6
    #dbg_value(i16 %x, !5, !DIExpression(), !6)
  %y = call i16 @llvm.umin.i16(i16 %x, i16 %c), !dbg !7
  ret i16 %y
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "x", scope: !3)
!6 = !DILocation(line: 1, scope: !3)
!7 = !DILocation(line: 2, scope: !3)
