// The text that follows the options in each --help.
#pragma once

namespace divfit::cli {

inline constexpr const char* overview_help = R"(Examples:
  divfit measure 'gaussian(0,1)' 'gaussian(1,2)'
  divfit compare 'counts(1,2,3,2,1)' --family discrete-uniform --family 'binomial(n=4)'
  divfit fit samples:data.csv --family 'mixture(gaussian,k=3)' --report report.html
  divfit fit stan:model.stan --data data.json --family gaussian --draws draws.csv

Run 'divfit COMMAND --help' for a command's options.
Exit status: 0 for a usable result, 1 for a fit that is not, 2 for bad input.)";

inline constexpr const char* sources_help = R"(Distributions and data:
  gaussian(MEAN,SD)  gaussian([0,0],covariance=[[2,1],[1,2]])  uniform(0,1)  beta(2,5)
  gamma(SHAPE,RATE)  student-t(DEGREES,LOCATION,SCALE)  binomial(4,0.5)  poisson(3)
  discrete-uniform(0,4)  pmf(0.9,0.1)  counts(1,2,3,2,1)  logits(0,1,-inf)
  0.6*gaussian(-3,1)+0.4*gaussian(3,0.7)    a mixture
  FIT.json                                  a saved fit
  samples:FILE.csv                          a row for each draw; samples:- reads standard input
  counts:FILE.csv                           a value and its count in each row
)";

inline constexpr const char* measure_help = R"(
Divergences:
  forward-kl (or kl)  reverse-kl  js  js-distance  hellinger  bhattacharyya  total-variation
  jeffreys  chi-squared  cross-entropy  renyi(order=2)  wasserstein(p=2)  mmd  mmd(gamma=0.5)
  sliced-wasserstein(p=2)  frechet  mahalanobis

Examples:
  divfit measure 'pmf(0.9,0.1)' 'pmf(0.5,0.5)' --divergence kl --bits
  divfit measure samples:before.csv samples:after.csv --columns height,weight --json)";

inline constexpr const char* fit_help =
    R"(  stan:MODEL.stan or stan:MODEL.so          a posterior, with --data

Families (an argument holds that parameter fixed):
  gaussian  gaussian(covariance=diagonal|isotropic|low-rank|full)  gaussian(mean=[0,free])
  uniform  beta  gamma  student-t  binomial  binomial(n=4)  poisson  discrete-uniform
  categorical  mixture(gaussian,k=3)  mixture(gaussian)  mixture(gaussian,uniform)

Divergences:
  forward-kl (or kl)  reverse-kl  js  hellinger  bhattacharyya  total-variation  jeffreys
  chi-squared  renyi(order=2)  wasserstein(p=2)  mmd  mmd(gamma=0.5)

Examples:
  divfit fit counts:families.csv --family binomial --save fit.json
  divfit fit samples:data.csv --smooth --family gaussian --divergence reverse-kl
  divfit fit stan:model.stan --data data.json --family gaussian --draws draws.csv
  divfit compare samples:data.csv --family gaussian --family student-t --report report.html)";

}  // namespace divfit::cli
