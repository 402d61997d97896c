// Gaussian-process regression with a squared-exponential kernel, the function integrated out.
data {
  int<lower=1> N;
  array[N] real x;
  vector[N] y;
}
parameters {
  real<lower=0> length_scale;
  real<lower=0> amplitude;
  real<lower=0> sigma;
}
model {
  matrix[N, N] K = add_diag(gp_exp_quad_cov(x, amplitude, length_scale), square(sigma));
  length_scale ~ inv_gamma(5, 5);
  amplitude ~ normal(0, 2);
  sigma ~ std_normal();
  y ~ multi_normal_cholesky(zeros_vector(N), cholesky_decompose(K));
}
