; DXIL has no dependable remainder. From the fraction of a / b,
; 7 % 3 comes out as 0.99999976, and 1e10 % 3 as 0.
target triple = "dxil-pc-shadermodel6.3-library"

define float @wrap(float %time, float %period) {
  %phase = frem float %time, %period
  ret float %phase
}
