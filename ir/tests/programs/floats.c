#include <complex.h>
#include <float.h>
#include <math.h>

const float floats[] = {0.1f, FLT_MAX, FLT_TRUE_MIN, -0.0f, __builtin_inff(), __builtin_nanf("5"), __builtin_nansf("")};
const double doubles[] = {0.1, M_PI, DBL_MIN, 1e300, -__builtin_inf(), __builtin_nan("")};
const long double longs[] = {0.1L, LDBL_MAX, 1e-4000L, 3, __builtin_infl(), __builtin_nanl("")};
const _Float16 halves[] = {0.1f16, 65504, 1.0f16 / 3};

#ifdef __SIZEOF_FLOAT128__
__float128 third(__float128 x) { return x * (1.0Q / 3) + 0.1Q; }
#endif

_Float16 mix(_Float16 a, _Float16 b) { return a * 0.3f16 + b; }
long double horner(long double x) { return (0.7L * x + 1.1L) * x - 2; }
double complex turn(double complex z) { return z * (0.6 + 0.8 * I); }
double split(double x, int *exponent) { return fmin(frexp(x, exponent), sqrt(fabs(x))); }

float mean(const float *values, const unsigned *weights, int count) {
    float total = 0;
    for (int i = 0; i < count; i++) total += values[i] * weights[i] * 0.1f;
    return total / count;
}
