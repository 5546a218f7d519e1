; DXIL has no atan2. Built from atan(y / x), it goes wrong at
; 0 / 0, at inf / inf, and for the sign of a zero.
target triple = "dxil-pc-shadermodel6.3-library"

define float @heading(float %y, float %x) {
  %angle = call float @llvm.atan2.f32(float %y, float %x)
  ret float %angle
}

declare float @llvm.atan2.f32(float, float)
