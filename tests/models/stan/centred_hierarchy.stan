// Group means drawn from a common normal, in the centred form.
data {
  int<lower=1> N;
  int<lower=1> J;
  array[N] int<lower=1, upper=J> group;
  vector[N] y;
}
parameters {
  vector[J] theta;
  real mu;
  real<lower=0> tau;
  real<lower=0> sigma;
}
model {
  mu ~ normal(0, 10);
  tau ~ cauchy(0, 2.5);
  sigma ~ cauchy(0, 2.5);
  theta ~ normal(mu, tau);
  y ~ normal(theta[group], sigma);
}
