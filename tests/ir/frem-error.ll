; RUN: not lowerkit %s --target dxil 2>&1 | FileCheck %s
; RUN: not lowerkit %s --target amdgcn 2>&1 | FileCheck %s
; RUN: not lowerkit %s --target nvptx 2>&1 | FileCheck %s

; CHECK: in function brain: cannot lower frem on bfloat
define bfloat @brain(bfloat %a, bfloat %b) {
  %r = frem bfloat %a, %b
  ret bfloat %r
}
