; Before LLVM 12 there is no llvm.smin, and a pointer must be to what is stored.
; RUN: lowerkit %s --target nvptx 2>%t.warnings | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARNING < %t.warnings

; CHECK: icmp s{{[lg]}}t i32
; CHECK: store float {{.*}}, float addrspace(1)* %whole, align 4
; CHECK: call float @modff(float %{{.*}}, i8* %bytes)
; WARNING: modff is left as a call{{.*}}: its signature is not the library's
define i32 @f(i32, float, float addrspace(1)* %whole, i8* %bytes) {
  %3 = call i32 @_Z3minii(i32 %0, i32 7)
  %4 = call float @_Z4modffPU3AS1f(float %1, float addrspace(1)* %whole)
  %5 = call float @modff(float %4, i8* %bytes)
  ret i32 %3
}

declare i32 @_Z3minii(i32, i32)
declare float @_Z4modffPU3AS1f(float, float addrspace(1)*)
declare float @modff(float, i8*)
