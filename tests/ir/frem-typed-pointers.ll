; An LLVM with typed pointers may be too old for freeze.
; RUN: lowerkit %s --target nvptx | FileCheck %s --implicit-check-not='= freeze'

; CHECK: urem i32
define float @old(float* %p, float %b) {
  %a = load float, float* %p
  %r = frem float %a, %b
  ret float %r
}
