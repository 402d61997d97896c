// A regression with an intercept and a slope for each group, non-centred: 2 J + 6 parameters.
data {
  int<lower=1> N;
  int<lower=1> J;
  array[N] int<lower=1, upper=J> group;
  vector[N] x;
  vector[N] w;
  vector[N] y;
}
parameters {
  vector[J] a_raw;
  vector[J] b_raw;
  real mu_a;
  real mu_b;
  real gamma;
  real<lower=0> sigma_a;
  real<lower=0> sigma_b;
  real<lower=0> sigma_y;
}
model {
  vector[J] a = mu_a + sigma_a * a_raw;
  vector[J] b = mu_b + sigma_b * b_raw;
  a_raw ~ std_normal();
  b_raw ~ std_normal();
  [mu_a, mu_b, gamma] ~ normal(0, 5);
  [sigma_a, sigma_b, sigma_y] ~ normal(0, 2);
  y ~ normal(a[group] + b[group] .* x + gamma * w, sigma_y);
}
