// Stochastic volatility: the log variance is an autoregression, with non-centred shocks.
data {
  int<lower=2> T;
  vector[T] y;
}
parameters {
  real mu;
  real<lower=-1, upper=1> phi;
  real<lower=0> sigma;
  vector[T] shock;
}
model {
  vector[T] h = sigma * shock;
  h[1] /= sqrt(1 - square(phi));
  for (t in 2 : T) {
    h[t] += phi * h[t - 1];
  }
  mu ~ normal(0, 5);
  target += beta_lpdf((phi + 1) / 2 | 20, 1.5) - log(2);
  sigma ~ std_normal();
  shock ~ std_normal();
  y ~ normal(0, exp((mu + h) / 2));
}
