; RUN: opt -S -dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; LLVM drops the flags, and gives `tail` and the attributes to one call.
; CHECK-LABEL: @exp(
; CHECK-NEXT:  [[SCALED:%.+]] = fmul float 0x3FF7154760000000, %x
; CHECK-NEXT:  tail call noundef float @llvm.exp2.f32(float [[SCALED]])
define float @exp(float %x) {
  %r = tail call nnan noundef float @llvm.exp.f32(float %x)
  ret float %r
}

; CHECK-LABEL: @log(
; CHECK-NEXT:  [[LOG2:%.+]] = tail call half @llvm.log2.f16(half %x)
; CHECK-NEXT:  fmul half 0xH398C, [[LOG2]]
define half @log(half %x) {
  %r = tail call half @llvm.log.f16(half %x)
  ret half %r
}

; Its constant is a quotient of floats, one ULP under log10(2).
; CHECK-LABEL: @log10(
; CHECK-NEXT:  [[LOG2:%.+]] = call float @llvm.log2.f32(float %x)
; CHECK-NEXT:  fmul float 0x3FD3441340000000, [[LOG2]]
define float @log10(float %x) {
  %r = call float @llvm.log10.f32(float %x)
  ret float %r
}

; A constant exponent changes nothing.
; CHECK-LABEL: @pow(
; CHECK-NEXT:  [[LOG2:%.+]] = call float @llvm.log2.f32(float %x)
; CHECK-NEXT:  [[SCALED:%.+]] = fmul float [[LOG2]], 2.000000e+00
; CHECK-NEXT:  tail call float @llvm.exp2.f32(float [[SCALED]])
define float @pow(float %x) {
  %r = tail call float @llvm.pow.f32(float %x, float 2.0)
  ret float %r
}

; CHECK-LABEL: @powi(
; CHECK-NEXT:  [[Y:%.+]] = sitofp i32 %n to float
; CHECK-NEXT:  [[LOG2:%.+]] = call float @llvm.log2.f32(float %x)
; CHECK-NEXT:  [[SCALED:%.+]] = fmul float [[LOG2]], [[Y]]
; CHECK-NEXT:  call float @llvm.exp2.f32(float [[SCALED]])
define float @powi(float %x, i32 %n) {
  %r = call float @llvm.powi.f32.i32(float %x, i32 %n)
  ret float %r
}

declare float @llvm.exp.f32(float)
declare half @llvm.log.f16(half)
declare float @llvm.log10.f32(float)
declare float @llvm.pow.f32(float, float)
declare float @llvm.powi.f32.i32(float, i32)
