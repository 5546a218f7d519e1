; A rule's loop splits its block. What must be in the entry block, or in a loop's header, stays there.
; RUN: lowerkit %s --target generic --expand frem -o %t
; RUN: llvm-as %t -o %t.bc
; RUN: FileCheck %s < %t
; RUN: lowerkit %s --target dxil --passes legalize,dxil-legalize -o %t
; RUN: llvm-as %t -o %t.bc
; RUN: FileCheck %s --check-prefixes=CHECK,DXIL < %t

; CHECK-LABEL: define float @named(
; CHECK-NOT: br
; CHECK: %entered = call token @llvm.experimental.convergence.entry(), !note !0
; CHECK-NEXT: %slot = alloca float, i32 2, align 8
; CHECK-NEXT: br
; CHECK: %sized = alloca float, i32 %count
; CHECK: {{^}}loop:
; CHECK-NOT: br
; CHECK: %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %entered) ]
; CHECK-NEXT: br
; CHECK: %again = alloca float
define float @named(float %x, float %y, i32 %count) convergent {
entry:
  %first = frem float %x, %y
  %entered = call token @llvm.experimental.convergence.entry(), !note !0
  %slot = alloca float, i32 2, align 8
  %sized = alloca float, i32 %count
  store float %first, ptr %slot
  br label %loop

loop:
  %rest = phi float [ %first, %entry ], [ %next, %loop ]
  %next = frem float %rest, %y
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %entered) ]
  %again = alloca float
  %goes_on = fcmp olt float %next, 1.0
  br i1 %goes_on, label %loop, label %exit

exit:
  ret float %next
}

; CHECK-LABEL: define float @numbered(
; CHECK-NOT: br
; CHECK: %3 = fadd float %0, %1
; CHECK: [[SLOT:%.+]] = alloca float
; CHECK-NEXT: br
; CHECK: store float %5, ptr [[SLOT]]
define float @numbered(float %0, float %1) {
  %3 = fadd float %0, %1
  %4 = frem float %3, %1
  %5 = fadd float %4, %1
  %6 = alloca float
  store float %5, ptr %6
  %7 = load float, ptr %6
  ret float %7
}

; On dxil the alloca is also widened, once it has moved.
; CHECK-LABEL: define float @widened(
; DXIL-NOT: br
; DXIL: alloca i32
define float @widened(float %0, i8 %1) {
  %3 = frem float %0, %0
  %4 = fadd float %3, %0
  %5 = alloca i8
  store i8 %1, ptr %5
  %6 = fadd float %4, %3
  ret float %6
}

; CHECK: declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()

!0 = !{}
