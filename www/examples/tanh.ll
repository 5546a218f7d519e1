; As sinh(x) / cosh(x), tanh is NaN for every x past 88.7.
; Change anything here. The output and the plot follow.
target triple = "dxil-pc-shadermodel6.3-library"

define float @soft_clip(float %sample, float %gain) {
  %driven = fmul float %sample, %gain
  %y = call float @llvm.tanh.f32(float %driven)
  ret float %y
}

declare float @llvm.tanh.f32(float)
