; Two lines of a shader:
;   float angle = atan2(y, x);
;   return tanh(angle * gain);
; DXIL has no atan2, and drivers return NaN for tanh of a large number.
target triple = "dxil-pc-shadermodel6.3-library"

define float @swirl(float %y, float %x, float %gain) {
  %angle = call float @llvm.atan2.f32(float %y, float %x)
  %scaled = fmul float %angle, %gain
  %swirl = call float @llvm.tanh.f32(float %scaled)
  ret float %swirl
}

declare float @llvm.atan2.f32(float, float)
declare float @llvm.tanh.f32(float)
