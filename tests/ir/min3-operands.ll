; How each kind of operand is passed, by generation.
; RUN: lowerkit %s --cpu gfx900 -o %t && FileCheck %s --check-prefixes=CHECK,GFX9 < %t
; RUN: llc -mcpu=gfx900 -global-isel -filetype=obj %t -o /dev/null
; RUN: lowerkit %s --cpu gfx1030 -o %t && FileCheck %s --check-prefixes=CHECK,GFX10 < %t
; RUN: llc -mcpu=gfx1030 -global-isel -filetype=obj %t -o /dev/null

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @inner_operands_come_first(
; CHECK-NEXT: %y = call float asm "v_max3_f32 $0, $1, $2, $3", "=v,v,v,v"(float %a, float %b, float %c) [[PURE:#[0-9]+]]
; CHECK-NEXT: ret float %y
define float @inner_operands_come_first(float %a, float %b, float %c) {
  %x = call float @llvm.maxnum.f32(float %a, float %b)
  %y = call float @llvm.maxnum.f32(float %c, float %x)
  ret float %y
}

; CHECK-LABEL: @literal(
; GFX9: "v_min3_f32 $0, $1, $2, $3", "=v,v,v,v"(float %a, float %b, float 7.000000e+00)
; GFX10: "v_min3_f32 $0, $1, $2, 0x40e00000", "=v,v,v"(float %a, float %b)
define float @literal(float %a, float %b) {
  %x = call float @llvm.minnum.f32(float %a, float %b)
  %y = call float @llvm.minnum.f32(float %x, float 7.0)
  ret float %y
}

; CHECK-LABEL: @signs(
; CHECK-NEXT: %kept = fneg float %c
; CHECK-NEXT: store
; CHECK-NEXT: "v_min3_f32 $0, -|$1|, |$2|, -$3", "=v,v,v,v"(float %a, float %b, float %c)
define float @signs(float %a, float %b, float %c, ptr %out) {
  %size = call float @llvm.fabs.f32(float %a)
  %first = fneg float %size
  %opposite = fneg float %b
  %second = call float @llvm.fabs.f32(float %opposite)
  %kept = fneg float %c
  store float %kept, ptr %out
  %x = call float @llvm.minnum.f32(float %first, float %second)
  %y = call float @llvm.minnum.f32(float %x, float %kept)
  ret float %y
}

; CHECK-LABEL: @lanes(
; CHECK: "v_max3_u32 $0, $1, $2, 3", "=v,s,v"(i32 %s,
; CHECK: [[B1:%[^ ]+]] = extractelement <2 x i32> %b, i64 1
; CHECK: "v_max3_u32 $0, $1, $2, -4", "=v,s,v"(i32 %s, i32 [[B1]])
; CHECK: %y = insertelement
define <2 x i32> @lanes(i32 inreg %s, <2 x i32> %b) {
  %one = insertelement <2 x i32> poison, i32 %s, i32 0
  %splat = shufflevector <2 x i32> %one, <2 x i32> poison, <2 x i32> zeroinitializer
  %x = call <2 x i32> @llvm.umax.v2i32(<2 x i32> %splat, <2 x i32> %b)
  %y = call <2 x i32> @llvm.umax.v2i32(<2 x i32> %x, <2 x i32> <i32 3, i32 -4>)
  ret <2 x i32> %y
}

; CHECK-LABEL: @kernel(
; GFX9: "=v,v,s,v"(i32 %id, i32 %sum, i32 %loaded)
; GFX10: "=v,v,s,s"(i32 %id, i32 %sum, i32 %loaded)
define amdgpu_kernel void @kernel(i32 %n, ptr addrspace(4) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %sum = add i32 %n, %group
  %loaded = load i32, ptr addrspace(4) %in, align 4
  %is_low = icmp ult i32 %id, 9
  br i1 %is_low, label %low, label %end
low:
  %x = call i32 @llvm.smin.i32(i32 %id, i32 %sum)
  %y = call i32 @llvm.smin.i32(i32 %x, i32 %loaded)
  store i32 %y, ptr addrspace(1) %out
  br label %end
end:
  ret void
}

; These generations do float arithmetic in vector registers, uniform or not.
; CHECK-LABEL: @uniform_product(
; CHECK: "=v,v,v,v"(float %a, float %b, float %product)
define float @uniform_product(float %a, float %b, float inreg %s) {
  %product = fmul float %s, %s
  %x = call float @llvm.minnum.f32(float %a, float %b)
  %y = call float @llvm.minnum.f32(float %x, float %product)
  ret float %y
}

; CHECK: attributes [[PURE]] = { nounwind willreturn memory(none) }
