// An image filter, and an activation, on built-ins that clang turns into intrinsics.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void erode(global const int4 *in, global int4 *out, int width) {
  size_t at = get_global_id(0);
  int4 least = __builtin_elementwise_min(in[at - 1], in[at + 1]);
  out[at] = __builtin_elementwise_min(least, in[at + width]);
}

kernel void activate(global float4 *values, global double *sums, global half *narrow, int count) {
  for (int at = get_global_id(0); at < count; at += 64) {
    float4 x = values[at];
    switch (at & 3) {
    case 0: x = __builtin_elementwise_tanh(x); break;
    case 1: x = __builtin_elementwise_atan2(x, x.wzyx); break;
    default: x = __builtin_elementwise_fmod(x, (float4)(at));
    }
    values[at] = x;
    narrow[at] = (half)__builtin_elementwise_tanh(sums[at]);
  }
}
