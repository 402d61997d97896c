// Ordered logistic regression.
data {
  int<lower=1> N;
  int<lower=1> D;
  int<lower=2> K;
  matrix[N, D] X;
  array[N] int<lower=1, upper=K> y;
}
parameters {
  vector[D] beta;
  ordered[K - 1] cut;
}
model {
  beta ~ normal(0, 2.5);
  cut ~ student_t(3, 0, 5);
  y ~ ordered_logistic(X * beta, cut);
}
