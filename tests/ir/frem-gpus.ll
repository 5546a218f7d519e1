; llc's frem is exact on amdgcn unless it is marked afn, and never on nvptx.
; RUN: lowerkit %s --target amdgcn | FileCheck %s --check-prefix=AMDGCN --implicit-check-not='= frem'
; RUN: lowerkit %s --target amdgcn | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -o %t.s
; RUN: lowerkit %s --target amdgcn --expand frem | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -o %t.s
; RUN: lowerkit %s --target nvptx -o %t.nvptx
; RUN: FileCheck %s --check-prefix=NVPTX --implicit-check-not='= frem' < %t.nvptx
; RUN: llc -mtriple=nvptx64 -mcpu=sm_80 %t.nvptx -o %t.ptx

; AMDGCN: %r = frem half %a, %b
define half @halves(half %a, half %b) {
  %r = frem half %a, %b
  ret half %r
}

; An unused lane may be poison, which must not reach the loop's branch.
; AMDGCN: %r = frem <3 x float> %a, %b
; NVPTX-LABEL: @floats(
; NVPTX-NEXT: freeze <3 x float> %a
; NVPTX-NEXT: freeze <3 x float> %b
define <3 x float> @floats(<3 x float> %a, <3 x float> %b) {
  %r = frem <3 x float> %a, %b
  ret <3 x float> %r
}

; AMDGCN: %r = frem double %a, %b
; NVPTX-LABEL: @doubles(
; NVPTX-NEXT: freeze double %a
; NVPTX-NEXT: freeze double %b
define double @doubles(double %a, double %b) {
  %r = frem double %a, %b
  ret double %r
}

; AMDGCN-LABEL: @approximate(
; AMDGCN: @llvm.floor.f32
define half @approximate(half %a, half %b) {
  %r = frem afn half %a, %b
  ret half %r
}
