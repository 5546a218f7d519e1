; A function's processor is the one that LLVM reads. The fold is made on gfx900, and not on gfx942.
; RUN: lowerkit %s | FileCheck %s --implicit-check-not=asm
; RUN: llvm-as %s -o - | llvm-dis | FileCheck %s --check-prefix=LLVM

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @group_first(
; LLVM: @group_first({{.*}}) #0 {
define i32 @group_first(i32 %a, i32 %b, i32 %c) #0 "target-cpu"="gfx900" {
  %x = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %y = call i32 @llvm.smin.i32(i32 %x, i32 %c)
  ret i32 %y
}

; CHECK-LABEL: @group_last(
; CHECK: asm
; LLVM: @group_last({{.*}}) #1 {
define i32 @group_last(i32 %a, i32 %b, i32 %c) "target-cpu"="gfx942" #1 {
  %x = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %y = call i32 @llvm.smin.i32(i32 %x, i32 %c)
  ret i32 %y
}

; CHECK-LABEL: @two_groups(
; LLVM: @two_groups({{.*}}) #0 {
define i32 @two_groups(i32 %a, i32 %b, i32 %c) #1 #0 {
  %x = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %y = call i32 @llvm.smin.i32(i32 %x, i32 %c)
  ret i32 %y
}

; CHECK-LABEL: @escaped(
; CHECK: asm
; LLVM: @escaped({{.*}}) #1 {
define i32 @escaped(i32 %a, i32 %b, i32 %c) "target-cpu"="gfx942" "target\2Dcpu"="gfx9\30\30" {
  %x = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %y = call i32 @llvm.smin.i32(i32 %x, i32 %c)
  ret i32 %y
}

; LLVM: attributes #0 = { "target-cpu"="gfx942" }
; LLVM: attributes #1 = { "target-cpu"="gfx900" }
attributes #0 = { "target-cpu"="gfx942" }
attributes #1 = { "target-cpu"="gfx900" }
