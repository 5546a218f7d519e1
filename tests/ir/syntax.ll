; A tour of the grammar. With nothing to lower it comes back as it is, and when every function
; is changed, LLVM still accepts it.
; RUN: llvm-as %s -o /dev/null
; RUN: lowerkit %s --target generic | cmp - %s
; RUN: lowerkit %s --passes 'scalarizer<load-store>' | llvm-as -o /dev/null
; RUN: lowerkit %s --passes scalarizer | FileCheck %s

source_filename = "tour }{ ;.c"
target datalayout = "e-p:64:64"

module asm ".set marker, 1"

%pair = type { i32, %"odd name" }
%"odd name" = type <{ i8, [2 x <2 x half>] }>
%hidden = type opaque
%0 = type { ptr }

$shared = comdat any

@text = private unnamed_addr constant [5 x i8] c"a}\22;\00", align 1
@table = global [2 x %pair] [%pair { i32 -1, %"odd name" zeroinitializer }, %pair undef], section "x"
@offset = global i64 add (i64 ptrtoint (ptr getelementptr inbounds inrange(0, 4) (i8, ptr @text, i64 1) to i64), i64 2)
@local = internal thread_local(initialexec) addrspace(3) global <2 x float> splat (float 1.5), comdat($shared)
@elsewhere = external dso_local global %hidden, !note !0
@wide = global { fp128, x86_fp80, bfloat, i128 } { fp128 0xL00000000000000004000000000000000, x86_fp80 0xK4000C000000000000000, bfloat 0xR3FC0, i128 u0xFFFFFFFFFFFFFFFFF }
@place = global ptr blockaddress(@control, %far)
@0 = global %0 { ptr dso_local_equivalent @control }
@other = alias i8, ptr @text
@chosen = ifunc void (), ptr @choose

declare i32 @personality(...)
declare !note !0 i32 @print(ptr noundef captures(none), ...) #0
declare void @take(ptr byval(%pair) align 8, <2 x float>, target("spirv.Image", <4 x float>, 1, 0, 0))
declare <2 x float> @make()

define ptr @choose() { ret ptr null }

; CHECK-LABEL: @control(
; CHECK:      %step.i0 = phi i32 [ 0, %entry ], [ %next.i0, %"loop head" ]
; CHECK-NEXT: %step.i1 = phi i32 [ 1, %entry ], [ %next.i1, %"loop head" ]
define internal fastcc i32 @control(i32 %n, ptr %to) unnamed_addr #0 align 16 prefix { i8 } { i8 1 } {
entry:
  switch i32 %n, label %"loop head" [
    i32 0, label %far /* a comment, with a } in it */
    i32 1, label %0
  ], !prof !1

"loop head":
  %step = phi <2 x i32> [ <i32 0, i32 1>, %entry ], [ %next, %"loop head" ], !note !0
  %next = add nuw nsw <2 x i32> %step, splat (i32 2)
  %last = extractelement <2 x i32> %next, i64 1
  %more = icmp samesign ult i32 %last, %n
  br i1 %more, label %"loop head", label %far

0:
  indirectbr ptr %to, [label %far]

far:
  callbr void asm sideeffect "jmp ${0:l}", "!i"() to label %done [label %never]

never:
  unreachable

done:
  ret i32 %n
}

; CHECK-LABEL: @memory(
; CHECK: %made = insertvalue { <2 x float>, i1 } poison, <2 x float> %twice, 0
define void @memory(ptr %p, <2 x ptr> %many, i32 %n, ...) {
  %slot = alloca [4 x <2 x float>], i32 %n, align 16
  %cell = getelementptr inbounds nuw [4 x <2 x float>], ptr %slot, i64 0, i32 %n
  %cells = getelementptr i8, <2 x ptr> %many, <2 x i64> <i64 1, i64 2>
  %same = icmp eq <2 x ptr> %cells, <ptr @text, ptr null>
  %old = load <2 x float>, ptr %cell, align 8, !nontemporal !2
  %twice = fadd <2 x float> %old, %old
  store volatile <2 x float> %twice, ptr addrspace(3) @local
  store <2 x float> %twice, ptr %cell
  %seen = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4
  %swap = cmpxchg weak ptr %p, i32 %seen, i32 0 acq_rel monotonic, align 4
  %won = extractvalue { i32, i1 } %swap, 1
  %sum = atomicrmw volatile add ptr %p, i32 1 seq_cst
  fence syncscope("singlethread") release
  %made = insertvalue { <2 x float>, i1 } poison, <2 x float> %twice, 0
  %arg = va_arg ptr %p, double
  %cast = addrspacecast ptr addrspace(3) @local to ptr
  ret void
}

; CHECK-LABEL: @calls(
; CHECK: %scaled = fmul <vscale x 2 x float> %long, %long
define void @calls(<2 x float> %v, <vscale x 2 x float> %long, ptr %f) gc "shadow-stack" {
  %less = fsub reassoc nnan <2 x float> %v, <float 0x3FB99999A0000000, float poison>
  tail call i32 (ptr, ...) @print(ptr nonnull dereferenceable(5) @text, <2 x float> %less) "key"="value" nounwind
  call void @take(ptr byval(%pair) align 8 @table, <2 x float> %less, target("spirv.Image", <4 x float>, 1, 0, 0) poison) [ "deopt"(<2 x float> %less, i32 %1) ]
  %2 = call range(i32 0, 9) i32 %f(), !note !{!"inline", i32 1}
  %3 = call <2 x float> asm "; $0 }", "=r,r"(<2 x float> %less) #1
  %scaled = fmul <vscale x 2 x float> %long, %long
  %odd = fptrunc <2 x float> %3 to <2 x bfloat>
  %sum = fadd <2 x bfloat> %odd, splat (bfloat 0xR3F80)
  %root = call <2 x bfloat> @llvm.sqrt.v2bf16(<2 x bfloat> %sum)
  %narrow = fptosi <2 x bfloat> %root to <2 x i24>
  %less.i0 = sub <2 x i24> zeroinitializer, %narrow
  ret void
}

; CHECK-LABEL: @unwinding(
; CHECK:      %caught = landingpad
; CHECK-NEXT:   cleanup
; CHECK-NEXT:   catch ptr @text
; CHECK-NEXT:   filter [1 x ptr] [ptr @table]
; CHECK-NEXT: insertelement
define <2 x float> @unwinding(<2 x float> %v) personality ptr @personality {
entry:
  %got = invoke <2 x float> @make()
          to label %fine unwind label %failed

fine:
  %sum = fadd <2 x float> %got, %v
  ret <2 x float> %sum

failed:
  %kept = phi <2 x float> [ %v, %entry ]
  %caught = landingpad { ptr, i32 }
          cleanup
          catch ptr @text
          filter [1 x ptr] [ptr @table]
  call i32 (ptr, ...) @print(ptr null, <2 x float> %kept)
  resume { ptr, i32 } %caught
}

define void @funclets(<2 x i8> %v) personality ptr @personality {
  %flipped = xor <2 x i8> %v, splat (i8 -1)
  invoke void @chosen() to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handler] unwind label %tidy

handler:
  %catch = catchpad within %switch [ptr null, <2 x i8> %flipped]
  catchret from %catch to label %done

tidy:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller

done:
  ret void
  uselistorder label %done, { 1, 0 }
}

attributes #0 = { nounwind memory(argmem: readwrite) alignstack=8 "frame-pointer"="all" }
attributes #1 = { nounwind }

!notes = !{!0}
!0 = distinct !{!0, !"}", ptr @text, null}
!1 = !{!"branch_weights", i32 1, i32 2, i32 3}
!2 = !{i32 1}
