/* A library with BridgeStan's interface and no Stan in it: a standard normal on the logarithms of a
   2 x 1 matrix, which refuses points past 5. Its data must be {} or nothing. */
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static int fail(const char* text, char** message) {
  *message = strdup(text);
  return -1;
}

void* bs_model_construct(const char* data, unsigned int seed, char** message) {
  if (strlen(data) <= 2) return malloc(1);
  fail("unexpected data", message);
  return NULL;
}

void bs_model_destruct(void* model) { free(model); }
void bs_free_error_msg(char* message) { free(message); }
const char* bs_model_info(const void* model) { return "STAN_THREADS=false"; }
int bs_param_unc_num(const void* model) { return 2; }
int bs_param_num(const void* model, bool transformed, bool generated) { return 2 + transformed; }
const char* bs_param_names(const void* model, bool transformed, bool generated) {
  return transformed ? "b2.1.1,b2.2.1,z.10.real" : "b2.1.1,b2.2.1";
}

int bs_param_constrain(const void* model, bool transformed, bool generated, const double* point,
                       double* values, void* random, char** message) {
  for (int i = 0; i < 2; ++i) values[i] = exp(point[i]);
  if (transformed) values[2] = values[0] + values[1];
  return 0;
}

int bs_param_unconstrain(const void* model, const double* values, double* point, char** message) {
  for (int i = 0; i < 2; ++i) point[i] = log(values[i]);
  return 0;
}

int bs_log_density(const void* model, bool propto, bool jacobian, const double* point,
                   double* value, char** message) {
  if (point[0] > 5) return fail("too far", message);
  *value = propto ? 0 : -log(2 * M_PI);
  for (int i = 0; i < 2; ++i) *value -= 0.5 * point[i] * point[i] + (jacobian ? 0 : point[i]);
  return 0;
}

int bs_log_density_gradient(const void* model, bool propto, bool jacobian, const double* point,
                            double* value, double* gradient, char** message) {
  for (int i = 0; i < 2; ++i) gradient[i] = -point[i] - (jacobian ? 0 : 1);
  return bs_log_density(model, propto, jacobian, point, value, message);
}
