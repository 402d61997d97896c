// A hidden Markov model with normal emissions, the states summed out by the forward algorithm.
data {
  int<lower=1> T;
  int<lower=2> K;
  vector[T] y;
}
parameters {
  array[K] simplex[K] transition;
  ordered[K] mu;
  real<lower=0> sigma;
}
model {
  matrix[K, K] log_into;
  vector[K] forward = rep_vector(-log(K), K);
  for (k in 1 : K) {
    log_into[ : , k] = log(transition[k]);
  }
  for (t in 1 : T) {
    vector[K] previous = forward;
    for (k in 1 : K) {
      forward[k] = log_sum_exp(previous + log_into[k]') + normal_lpdf(y[t] | mu[k], sigma);
    }
  }
  mu ~ normal(0, 10);
  sigma ~ normal(0, 2);
  target += log_sum_exp(forward);
}
