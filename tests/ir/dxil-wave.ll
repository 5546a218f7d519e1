; Operations that involve other threads, and their stages.
; RUN: lowerkit %s | FileCheck %s
; RUN: lowerkit %s | llvm-as -o /dev/null
; RUN: lowerkit %s -o %t && lowerkit %t | cmp - %t
; RUN: lowerkit %s --target amdgcn | cmp - %s
; RUN: sed s/6.6-library/6.5-compute/ %s | not lowerkit 2>&1 | FileCheck %s --check-prefix=OLD
; RUN: sed s/6.6-library/6.6-compute/ %s | not lowerkit 2>&1 | FileCheck %s --check-prefix=COMPUTE
; RUN: not opt -S -scalarizer -dxil-op-lower -mtriple=dxil-pc-shadermodel6.6-vertex %s 2>&1 | FileCheck %s --check-prefix=VERTEX
; RUN: sed 's/x i64/x i16/g' %s | not lowerkit 2>&1 | FileCheck %s --check-prefix=NARROW
; RUN: sed 's/discard(i1 %%p/discard(i32 1/' %s | not lowerkit 2>&1 | FileCheck %s --check-prefix=MISFIT

target triple = "dxil-pc-shadermodel6.6-library"
; CHECK: %dx.types.fouri32 = type { i32, i32, i32, i32 }

; NARROW: in function waves: {{.*}} Cannot create WaveActiveBit operation: Invalid overload type
; CHECK-LABEL: @waves(
; CHECK:      %lane = call i32 @dx.op.waveGetLaneIndex(i32 111) #[[READS:[0-9]+]]
; CHECK:      %read.i1 = call i64 @dx.op.waveReadLaneAt.i64(i32 117, i64 %x.i1, i32 %lane){{$}}
; CHECK:      %most.i1 = call i64 @dx.op.waveActiveOp.i64(i32 119, i64 %read.i1, i8 3, i8 1)
; CHECK:      %odd.i1 = call i64 @dx.op.waveActiveBit.i64(i32 120, i64 %most.i1, i8 2)
; CHECK:      %before.i1 = call i64 @dx.op.wavePrefixOp.i64(i32 121, i64 %odd.i1, i8 1, i8 0)
; CHECK:      %across.i1 = call i64 @dx.op.quadOp.i64(i32 123, i64 %before.i1, i8 2)
; CHECK:      %same.i1 = call i1 @dx.op.waveActiveAllEqual.i64(i32 115, i64 %across.i1)
define <2 x i1> @waves(<2 x i64> %x) {
  %lane = call i32 @llvm.dx.wave.getlaneindex()
  %read = call <2 x i64> @llvm.dx.wave.readlane.v2i64(<2 x i64> %x, i32 %lane)
  %most = call <2 x i64> @llvm.dx.wave.reduce.umax.v2i64(<2 x i64> %read)
  %odd = call <2 x i64> @llvm.dx.wave.reduce.xor.v2i64(<2 x i64> %most)
  %before = call <2 x i64> @llvm.dx.wave.prefix.product.v2i64(<2 x i64> %odd)
  %across = call <2 x i64> @llvm.dx.quad.read.across.diagonal.v2i64(<2 x i64> %before)
  %same = call <2 x i1> @llvm.dx.wave.all.equal.v2i64(<2 x i64> %across)
  ret <2 x i1> %same
}

; CHECK-LABEL: @ballots(
; CHECK-NEXT: %new = call %dx.types.fouri32 @dx.op.waveActiveBallot(i32 116, i1 %p)
; CHECK-NEXT: %last = extractvalue %dx.types.fouri32 %new, 3
; CHECK-NEXT: %[[VECTOR:.*]] = call %dx.types.fouri32 @dx.op.waveActiveBallot(i32 116, i1 %q)
; CHECK:      %[[WORD:.*]] = extractvalue %dx.types.fouri32 %[[VECTOR]], 2
; CHECK-NOT:  <4 x i32>
; CHECK:      %both = and i32 %last, %[[WORD]]
define i32 @ballots(i1 %p, i1 %q) {
  %new = call { i32, i32, i32, i32 } @llvm.dx.wave.ballot.i32(i1 %p)
  %last = extractvalue { i32, i32, i32, i32 } %new, 3
  %old = call <4 x i32> @llvm.dx.wave.ballot(i1 %q)
  %third = extractelement <4 x i32> %old, i64 2
  %both = and i32 %last, %third
  ret i32 %both
}

; VERTEX: in function barriers: {{.*}} Barrier operation: Invalid stage; and in function pixel: {{.*}} DerivFineY operation: Invalid stage
; CHECK-LABEL: @barriers(
; CHECK-NEXT: call void @dx.op.barrier(i32 80, i32 8)
; CHECK-NEXT: call void @dx.op.barrier(i32 80, i32 11)
; CHECK-NEXT: ret void
define void @barriers() {
  call void @llvm.dx.group.memory.barrier()
  call void @llvm.dx.all.memory.barrier.with.group.sync()
  call void @llvm.assume(i1 true)
  ret void
}

; OLD: in function pixel: {{.*}} Cannot create DerivFineY operation: Invalid stage
; COMPUTE: in function pixel: {{.*}} Cannot create Discard operation: Invalid stage
; MISFIT: in function pixel: invalid intrinsic signature
; CHECK-LABEL: @pixel(
; CHECK-NEXT: %slope = call half @dx.op.unary.f16(i32 86, half %x){{$}}
; CHECK-NEXT: call void @dx.op.discard(i32 82, i1 %p)
define half @pixel(half %x, i1 %p) {
  %slope = call half @llvm.dx.ddy.fine.f16(half %x)
  call void @llvm.dx.discard(i1 %p)
  ret half %slope
}

; CHECK-NOT: @llvm.
; CHECK: attributes #[[READS]] = { nounwind memory(read) }
declare void @llvm.dx.group.memory.barrier()
declare void @llvm.assume(i1)
