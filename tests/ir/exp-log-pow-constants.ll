; RUN: lowerkit %s --target generic --expand pow --expand powi > %t
; RUN: FileCheck %s < %t
; RUN: llvm-as -disable-output %t

; CHECK-LABEL: @zeroth(
; CHECK-NEXT:  ret float 1.000000e+00
define float @zeroth(float %x) {
  %r = call float @llvm.pow.f32(float %x, float 0.0)
  ret float %r
}

; CHECK-LABEL: @first(
; CHECK-NEXT:  ret float %x
define float @first(float %x) {
  %r = call float @llvm.pow.f32(float %x, float 1.0)
  ret float %r
}

; CHECK-LABEL: @square(
; CHECK-NEXT:  [[R:%.+]] = fmul <2 x half> %x, %x
; CHECK-NEXT:  ret <2 x half> [[R]]
define <2 x half> @square(<2 x half> %x) {
  %r = call <2 x half> @llvm.pow.v2f16(<2 x half> %x, <2 x half> splat (half 2.0))
  ret <2 x half> %r
}

; CHECK-LABEL: @inverse_cube(
; CHECK-NEXT:  [[INVERSE:%.+]] = fdiv float 1.000000e+00, %x
; CHECK-NEXT:  [[SQUARE:%.+]] = fmul float [[INVERSE]], [[INVERSE]]
; CHECK-NEXT:  [[R:%.+]] = fmul float [[SQUARE]], [[INVERSE]]
; CHECK-NEXT:  ret float [[R]]
define float @inverse_cube(float %x) {
  %r = call afn float @llvm.powi.f32.i32(float %x, i32 -3)
  ret float %r
}

; CHECK-LABEL: @gamma(
; CHECK-NEXT:  [[LOG2:%.+]] = call float @llvm.log2.f32(float %x)
; CHECK-NEXT:  [[SCALED:%.+]] = fmul float [[LOG2]], 2.250000e+00
; CHECK-NEXT:  [[R:%.+]] = call float @llvm.exp2.f32(float [[SCALED]])
; CHECK-NEXT:  ret float [[R]]
define float @gamma(float %x) {
  %r = call afn ninf float @llvm.pow.f32(float %x, float 2.25)
  ret float %r
}

; CHECK-LABEL: @of_one(
; CHECK-NEXT:  ret float 1.000000e+00
define float @of_one(float %y) {
  %r = call float @llvm.pow.f32(float 1.0, float %y)
  ret float %r
}

; CHECK-LABEL: @of_two(
; CHECK-NEXT:  [[R:%.+]] = call float @llvm.exp2.f32(float %y)
; CHECK-NEXT:  ret float [[R]]
define float @of_two(float %y) {
  %r = call float @llvm.pow.f32(float 2.0, float %y)
  ret float %r
}

; Not a constant: one exponent serves every lane, and need not fit a half.
; CHECK-LABEL: @shared_exponent(
; CHECK:       sitofp i32 %n to float
; CHECK:       call <2 x float> @llvm.exp2.v2f32(
define <2 x half> @shared_exponent(<2 x half> %x, i32 %n) {
  %r = call <2 x half> @llvm.powi.v2f16.i32(<2 x half> %x, i32 %n)
  ret <2 x half> %r
}

declare float @llvm.pow.f32(float, float)
declare <2 x half> @llvm.pow.v2f16(<2 x half>, <2 x half>)
declare float @llvm.powi.f32.i32(float, i32)
declare <2 x half> @llvm.powi.v2f16.i32(<2 x half>, i32)
