// A logistic regression of any size, whose coefficients may be bounded.
data {
  int<lower=1> N;
  int<lower=1> D;
  matrix[N, D] x;
  array[N] int<lower=0, upper=1> y;
  real least;
  real most;
}
parameters {
  vector<lower=least, upper=most>[D] beta;
}
model {
  beta ~ std_normal();
  y ~ bernoulli_logit_glm(x, 0, beta);
}
