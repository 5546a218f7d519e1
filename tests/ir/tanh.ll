; RUN: lowerkit %s --target dxil | FileCheck %s --check-prefix=PRECISE --implicit-check-not='(i32 20,'
; RUN: lowerkit %s --target dxil --accuracy fast | FileCheck %s --check-prefix=FAST
; RUN: lowerkit %s --target dxil --accuracy upstream | FileCheck %s --check-prefix=HTAN
; RUN: lowerkit %s --target amdgcn --accuracy upstream | FileCheck %s --check-prefix=LLPC

; HTan, opcode 20, has no stated bound.
; PRECISE:   call float @dx.op.unary.f32(i32 21,

; FAST:      [[LOW:%.+]] = call float @dx.op.binary.f32(i32 35, float %x, float -1.000000e+01)
; FAST-NEXT: [[BOTH:%.+]] = call float @dx.op.binary.f32(i32 36, float [[LOW]], float 1.000000e+01)
; FAST-NEXT: call float @dx.op.unary.f32(i32 20, float [[BOTH]])

; HTAN:      call float @dx.op.unary.f32(i32 20, float %x)

; LLPC:      [[UP:%.+]] = fmul float %x, 0x3FF7154760000000
; LLPC-NEXT: [[DOWN:%.+]] = fsub float 0.000000e+00, [[UP]]
; LLPC-NEXT: [[RISING:%.+]] = call float @llvm.exp2.f32(float [[UP]])
; LLPC-NEXT: [[FALLING:%.+]] = call float @llvm.exp2.f32(float [[DOWN]])
; LLPC-NEXT: [[SINH:%.+]] = fsub float [[RISING]], [[FALLING]]
; LLPC-NEXT: [[COSH:%.+]] = fadd float [[RISING]], [[FALLING]]
; LLPC-NEXT: [[TANH:%.+]] = fdiv float [[SINH]], [[COSH]]
; LLPC-NEXT: [[LIMIT:%.+]] = call float @llvm.copysign.f32(float 1.000000e+00, float %x)
; LLPC:      select i1 {{%.+}}, float [[LIMIT]], float [[TANH]]
define float @single(float %x) {
  %tanh = call float @llvm.tanh.f32(float %x)
  ret float %tanh
}

declare float @llvm.tanh.f32(float)
