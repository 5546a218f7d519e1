// C for a GPU, which has no headers.
float erfcf(float), logf(float), tanf(float), tanhf(float), acosf(float), atan2f(float, float);
float cbrtf(float), hypotf(float, float), expm1f(float), log1pf(float), modff(float, float *);
double lgamma(double), exp(double), remainder(double, double), frexp(double, int *);
void sincosf(float, float *, float *);
long lroundf(float);

float call_price(float spot, float strike, float rate, float spread) {
  float d = (logf(spot / strike) + log1pf(rate)) / spread;
  return spot * erfcf(-d) - strike * (1 + expm1f(-rate)) * erfcf(spread - d);
}

double poisson(double mean, double k) {
  int power;
  return exp(k * frexp(mean, &power) - lgamma(k + 1)) + remainder(k, power);
}

long heading(float x, float y) {
  float sine, cosine, whole;
  sincosf(atan2f(y, x), &sine, &cosine);
  float part = modff(cbrtf(hypotf(x, y)), &whole);
  return lroundf(tanf(acosf(cosine)) + tanhf(sine) + part * whole);
}
