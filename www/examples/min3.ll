; AMD GPUs take the least of three values in one instruction.
; LLVM IR cannot say so, so for gfx1030 two calls become inline assembly.
target triple = "amdgcn-amd-amdhsa"

define float @chroma(float %r, float %g, float %b) {
  %max.rg = call float @llvm.maxnum.f32(float %r, float %g)
  %max = call float @llvm.maxnum.f32(float %max.rg, float %b)
  %min.rg = call float @llvm.minnum.f32(float %r, float %g)
  %min = call float @llvm.minnum.f32(float %min.rg, float %b)
  %chroma = fsub float %max, %min
  ret float %chroma
}

declare float @llvm.maxnum.f32(float, float)
declare float @llvm.minnum.f32(float, float)
