; An old dialect gets old attributes and consecutive numbers.
; RUN: lowerkit %s --cpu gfx900 | FileCheck %s
; RUN: lowerkit %s --cpu gfx900 | llvm-as -o /dev/null

target triple = "amdgcn-amd-amdhsa"

; CHECK: %1 = load float
; CHECK-NEXT: %2 = call float asm "v_min3_f32 $0, -$1, $2, $3", "=v,v,v,v"(float %a, float %b, float %1) #0
; CHECK-NEXT: ret float %2
; CHECK: attributes #0 = { nounwind readnone }
define float @f(float %a, float %b, float* %p) {
  %1 = load float, float* %p, align 4
  %2 = fsub float -0.000000e+00, %a
  %3 = call float @llvm.minnum.f32(float %2, float %b)
  %4 = call float @llvm.minnum.f32(float %3, float %1)
  ret float %4
}

declare float @llvm.minnum.f32(float, float)
