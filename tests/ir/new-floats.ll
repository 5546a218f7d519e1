; LLVM 23's float literals are read, and new constants follow them.
; RUN: lowerkit %s --target generic | cmp - %s
; RUN: lowerkit %s --target dxil | FileCheck %s

; CHECK-LABEL: @angle(
; CHECK: fmul float %degrees, f0x3C8EFA35
define float @angle(float %degrees) {
  %r = call float @llvm.dx.radians.f32(float %degrees)
  ret float %r
}

; CHECK-LABEL: @lanes(
; CHECK: fadd half %v.i0, 1.500000e+00
; CHECK: fadd half %v.i1, -inf
; CHECK: fadd half %v.i2, +snan(0x1)
; CHECK: fadd half %v.i3, 1.200000e+01
define <4 x half> @lanes(<4 x half> %v) {
  %r = fadd <4 x half> %v, <half f0x3E00, half -inf, half +snan(0x1), half 0x1.8p3>
  ret <4 x half> %r
}
