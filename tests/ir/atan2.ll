; RUN: lowerkit %s --target dxil | FileCheck %s --check-prefixes=CHECK,PRECISE
; RUN: opt -S -dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.3-library %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,UPSTREAM

; LLVM hands the call's flags, `tail` and attributes on. We do not: y / x can be infinite under ninf.
; CHECK-LABEL:   @flagged(
; PRECISE-NOT:   ninf
; PRECISE:       fdiv float
; PRECISE-NOT:   ninf
; UPSTREAM:      [[Q:%.+]] = fdiv ninf float %y, %x
; UPSTREAM-NEXT: [[T:%.+]] = tail call ninf noundef float @llvm.atan.f32(float [[Q]])
; UPSTREAM-NEXT: fadd ninf float [[T]], 0x400921FB60000000
; UPSTREAM-NEXT: fsub ninf float [[T]], 0x400921FB60000000
; UPSTREAM-NEXT: fcmp ninf olt float %x, 0.000000e+00
; UPSTREAM:      select ninf i1
; CHECK:         ret float
define float @flagged(float %y, float %x) {
  %angle = tail call ninf noundef float @llvm.atan2.f32(float %y, float %x)
  ret float %angle
}

; A device with halves need not have i16.
; CHECK-LABEL: @halves(
; CHECK-NOT:   i16
; CHECK:       ret half
define half @halves(half %y, half %x) {
  %angle = call half @llvm.atan2.f16(half %y, half %x)
  ret half %angle
}

declare float @llvm.atan2.f32(float, float)
declare half @llvm.atan2.f16(half, half)
