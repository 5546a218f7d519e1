; RUN: lowerkit %s --target amdgcn > %t
; RUN: FileCheck %s --check-prefixes=OURS,SHARED --implicit-check-not=@llvm.sin < %t
; RUN: llvm-as -disable-output %t
; RUN: lowerkit %s --target vulkan | FileCheck %s --check-prefix=OURS --implicit-check-not=@llvm.sin
; RUN: lowerkit %s --target generic --expand cos | FileCheck %s --check-prefix=OURS --implicit-check-not=@llvm.sin
; RUN: lowerkit %s --target amdgcn --accuracy fast --expand sin | FileCheck %s --check-prefix=OURS --implicit-check-not=@llvm.cos
; RUN: lowerkit %s --target amdgcn --keep sin | FileCheck %s --check-prefix=OURS --implicit-check-not=@llvm.sin
; RUN: lowerkit %s --target amdgcn --accuracy fast | FileCheck %s --check-prefix=APART
; RUN: lowerkit %s --target nvptx --accuracy fast | FileCheck %s --check-prefix=APART
; RUN: lowerkit %s --target vulkan --accuracy fast | FileCheck %s --check-prefix=APART
; RUN: lowerkit %s --target amdgcn --keep sin,cos | FileCheck %s --check-prefixes=APART,CALL
; RUN: lowerkit %s --target dxil --accuracy fast | FileCheck %s --check-prefix=DXIL
; RUN: lowerkit %s --target amdgcn --keep sincos | FileCheck %s --check-prefixes=WHOLE,CALL
; RUN: lowerkit %s --target generic | FileCheck %s --check-prefixes=WHOLE,CALL

; One reduction serves both.
; OURS-LABEL:  @both(
; OURS:        fptosi
; OURS-NOT:    fptosi
; OURS:        ret float
; APART-LABEL: @both(
; APART-NEXT:  %[[SIN:.*]] = call {{.*}}float @llvm.sin.f32(float %x)
; APART-NEXT:  %[[COS:.*]] = call {{.*}}float @llvm.cos.f32(float %x)
; APART-NEXT:  fsub float %[[SIN]], %[[COS]]
; DXIL-LABEL:  @both(
; DXIL-NEXT:   @dx.op.unary.f32(i32 13, float %x)
; DXIL-NEXT:   @dx.op.unary.f32(i32 12, float %x)
; WHOLE:       call { float, float } @llvm.sincos.f32(float %x)
define float @both(float %x) {
  %pair = call { float, float } @llvm.sincos.f32(float %x)
  %sin = extractvalue { float, float } %pair, 0
  %cos = extractvalue { float, float } %pair, 1
  %r = fsub float %sin, %cos
  ret float %r
}

; What is not used is not computed.
; APART-LABEL: @second(
; APART-NEXT:  @llvm.cos.f32(float %x)
; APART-NEXT:  ret float
define float @second(float %x) {
  %pair = call { float, float } @llvm.sincos.f32(float %x)
  %cos = extractvalue { float, float } %pair, 1
  ret float %cos
}

; SHARED-LABEL:   @whole(
; SHARED-COUNT-4: call { float, float } @lowerkit.sincos.f32(float
; SHARED:         %pair = insertvalue { <4 x float>, <4 x float> } {{.*}}, 1
define { <4 x float>, <4 x float> } @whole(<4 x float> %x) {
  %pair = call { <4 x float>, <4 x float> } @llvm.sincos.v4f32(<4 x float> %x)
  ret { <4 x float>, <4 x float> } %pair
}

; SHARED-LABEL: @library(
; SHARED-NEXT:  call { float, float } @lowerkit.sincos.f32(float %x)
; CALL-LABEL:   @library(
; CALL-NEXT:    call void @sincosf(
define void @library(float %x, ptr %sin, ptr %cos) {
  call void @sincosf(float %x, ptr %sin, ptr %cos)
  ret void
}

declare void @sincosf(float, ptr, ptr)

; SHARED: define internal { float, float } @lowerkit.sincos.f32(float %x)
