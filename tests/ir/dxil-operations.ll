; The default dxil pipeline: dx.op calls for arithmetic, and resources left for the back end.
; RUN: lowerkit %s | FileCheck %s
; RUN: lowerkit %s | llvm-as -o /dev/null
; RUN: lowerkit %s -o %t && lowerkit %t | cmp - %t
; RUN: lowerkit %s --keep sqrt | FileCheck %s --check-prefix=KEPT
; RUN: not opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-pixel %s 2>&1 | FileCheck %s --check-prefix=PIXEL
; RUN: not lowerkit %s --shader-model 6.3 2>&1 | FileCheck %s --check-prefix=OLD

target triple = "dxil-pc-shadermodel6.6-compute"
; CHECK: %dx.types.splitdouble = type { i32, i32 }

@tile = addrspace(3) global [8 x <2 x float>] undef

; PIXEL: in function main: {{.*}} Cannot create ThreadId operation: Invalid stage
; KEPT: %root = call <2 x float> @llvm.sqrt.v2f32(<2 x float> %read)
; CHECK-LABEL: @main(
; CHECK:      %id = call i32 @dx.op.threadId.i32(i32 93, i32 0) #[[PURE:[0-9]+]]
; CHECK-NEXT: %cell = call ptr @llvm.dx.resource.getpointer
; CHECK-NEXT: %read = load <2 x float>, ptr %cell, align 8
; CHECK-NEXT: %read.i0 = extractelement <2 x float> %read, i32 0
; CHECK-NEXT: %root.i0 = call float @dx.op.unary.f32(i32 24, float %read.i0) #[[PURE]]
; CHECK:      store <2 x float> %root, ptr %cell, align 8
; CHECK:      store float %root.i0, ptr addrspace(3) %slot, align 8
; CHECK-NEXT: %[[LANE:.*]] = getelementptr float, ptr addrspace(3) %slot, i32 1
; CHECK-NEXT: store float %root.i1, ptr addrspace(3) %[[LANE]], align 4
define void @main() {
  %buffer = call target("dx.RawBuffer", <2 x float>, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %cell = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", <2 x float>, 1, 0) %buffer, i32 %id)
  %read = load <2 x float>, ptr %cell, align 8
  %root = call <2 x float> @llvm.sqrt.v2f32(<2 x float> %read)
  store <2 x float> %root, ptr %cell, align 8
  %slot = getelementptr [8 x <2 x float>], ptr addrspace(3) @tile, i32 0, i32 %id
  store <2 x float> %root, ptr addrspace(3) %slot, align 8
  ret void
}

; CHECK-LABEL: @words(
; CHECK: %both.i1 = call %dx.types.splitdouble @dx.op.splitDouble.f64(i32 102, double %d.i1)
; CHECK: %high.i1 = extractvalue %dx.types.splitdouble %both.i1, 1
; CHECK: %back.i1 = call double @dx.op.makeDouble.f64(i32 101, i32 0, i32 %high.i1)
define <2 x double> @words(<2 x double> %d) {
  %both = call { <2 x i32>, <2 x i32> } @llvm.dx.splitdouble.v2i32(<2 x double> %d)
  %high = extractvalue { <2 x i32>, <2 x i32> } %both, 1
  %back = call <2 x double> @llvm.dx.asdouble.v2i32(<2 x i32> zeroinitializer, <2 x i32> %high)
  ret <2 x double> %back
}

; OLD: in function counts: {{.*}} Dot4AddU8Packed operation: No valid overloads for DXIL version 1.3
; CHECK-LABEL: @counts(
; CHECK-NEXT: %[[COUNT:.*]] = call i32 @dx.op.unaryBits.i64(i32 31, i64 %x)
; CHECK-NEXT: %sum = call i32 @dx.op.dot4AddPacked.i32(i32 164, i32 %[[COUNT]], i32 1, i32 2)
define i32 @counts(i64 %x) {
  %wide = call i64 @llvm.ctpop.i64(i64 %x)
  %count = trunc i64 %wide to i32
  %frozen = freeze i32 %count
  %sum = call i32 @llvm.dx.dot4add.u8packed(i32 %frozen, i32 1, i32 2)
  ret i32 %sum
}

; CHECK-NOT: llvm.sqrt
; CHECK-NOT: Function Attrs
; CHECK: declare float @dx.op.unary.f32(i32, float) #[[PURE]]
; CHECK: attributes #[[PURE]] = { nounwind memory(none) }
; Function Attrs: nounwind
declare <2 x float> @llvm.sqrt.v2f32(<2 x float>) #0

attributes #0 = { nounwind }
