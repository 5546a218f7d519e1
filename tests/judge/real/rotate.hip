// As HIP's and CUDA's headers have it: each function of math.h calls the vendor's.
#define DEVICE __attribute__((device))
#ifdef __AMDGCN__
#define VENDOR(name) __ocml_##name##_f32
#else
#define VENDOR(name) __nv_##name##f
#endif

extern "C" DEVICE float VENDOR(sinpi)(float), VENDOR(rsqrt)(float), VENDOR(erf)(float);
extern "C" DEVICE float VENDOR(pow)(float, float), VENDOR(frexp)(float, int *);

// The program's own, in another file. OpenCL has one of that name.
DEVICE float step(float from, float by);

DEVICE float rotate(float angle, float size) {
  int power;
  float scale = VENDOR(rsqrt)(VENDOR(frexp)(size, &power));
  return step(VENDOR(sinpi)(angle), VENDOR(pow)(VENDOR(erf)(scale), power));
}
