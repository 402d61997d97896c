// The command from end to end: each spelling, JSON key and exit status.
#include <cmath>
#include <numbers>

#include "tests/cli/command.hpp"

namespace divfit::cli {
namespace {

const std::string cards = "'counts(1,2,3,2,1)' ";
const std::string two_modes = "'0.6*gaussian(-3,1)+0.4*gaussian(3,0.7)' ";

TEST_F(Command, MeasuresUnderEachDivergence) {
  const std::string pair = cards + "'binomial(4,0.5)' --divergence ";
  EXPECT_NEAR(measured(pair + "kl"), 0.036249671135, 1e-11);
  EXPECT_NEAR(measured(pair + "forward-kl --bits"), 0.036249671135 / std::numbers::ln2, 1e-11);
  EXPECT_NEAR(measured(pair + "reverse-kl"), 0.031139638086, 1e-11);
  EXPECT_NEAR(measured(pair + "js"), 0.008327957600, 1e-11);
  EXPECT_NEAR(measured(pair + "js-distance"), std::sqrt(0.008327957600), 1e-10);
  EXPECT_NEAR(measured(pair + "hellinger"), 0.091517331413, 1e-11);
  EXPECT_NEAR(measured(pair + "bhattacharyya"), 0.008410692873, 1e-11);
  EXPECT_NEAR(measured(pair + "'wasserstein(p=1)'"), 5.0 / 36, 1e-12);
  EXPECT_NEAR(measured(cards + "'discrete-uniform(0,4)' --divergence cross-entropy"), std::log(5),
              1e-12);
  EXPECT_NEAR(measured("'pmf(1,0)' 'pmf(0,1)' --divergence 'mmd(gamma=0.5)'"),
              std::sqrt(2 - 2 * std::exp(-0.5)), 1e-12);
  const std::string gaussians = "'gaussian(0,1)' 'gaussian(3,5)' --divergence ";
  EXPECT_NEAR(measured(gaussians + "frechet"), 5, 1e-12);
  EXPECT_NEAR(measured(gaussians + "'wasserstein(p=2)'"), 5, 1e-9);
  EXPECT_NEAR(measured(gaussians + "mahalanobis"), 3 / std::sqrt(13), 1e-12);
  EXPECT_NEAR(measured("--divergence kl 'logits(0,1,-inf)' 'logits(0,0,-inf)'"), 0.110944071671727,
              1e-14);
}

TEST_F(Command, MeasuresAllThatApply) {
  const auto apart = json("measure 'uniform(0,5)' 'uniform(10,15)'").at("measures");
  EXPECT_EQ(apart.size(), 15);
  EXPECT_EQ(apart[0].at("name"), "forward-kl");
  EXPECT_EQ(apart[0].at("value"), "inf");
  EXPECT_EQ(apart[0].at("error"), 0);
  EXPECT_TRUE(apart[0].at("method").is_string());

  write("a.csv", "0.5\n1.5\n3.5\n");
  const std::string between_samples = json("measure samples:a.csv samples:a.csv").dump();
  EXPECT_THAT(between_samples, HasSubstr("mmd"));
  EXPECT_THAT(between_samples, Not(HasSubstr("forward-kl")));
}

TEST_F(Command, MatchesTheColumnsOfTwoFilesByName) {
  write("a.csv", "x,y\n0,10\n1,12\n3,11\n");
  write("b.csv", "Y,X\n10,0\n12,1\n11,3\n");
  EXPECT_NEAR(measured("samples:a.csv samples:b.csv --divergence frechet"), 0, 1e-6);
}

TEST_F(Command, RanksTheBinomialAboveTheUniform) {
  const std::string arguments =
      "compare " + cards + "--family discrete-uniform --family 'binomial(n=4)'";
  const auto fits = json(arguments).at("fits");
  EXPECT_EQ(fits.at(0).at("status"), "converged");
  EXPECT_EQ(fits[0].at("distribution").at("family"), "binomial");
  EXPECT_EQ(fits[0]["distribution"].at("n"), 4);
  EXPECT_NEAR(fits[0]["distribution"].at("p"), 0.5, 1e-8);
  EXPECT_EQ(fits[0].at("divergence").at("name"), "forward-kl");
  EXPECT_NEAR(fits.at(1)["divergence"].at("value"), 0.086482844903, 1e-11);
  const std::string text = run(arguments).out;
  EXPECT_THAT(text, HasSubstr("The best fit is binomial(4, 0.5), with forward-kl 0.0362497 nats"));
  EXPECT_THAT(text, HasSubstr("●"));
}

TEST_F(Command, FitsEachContinuousFamilyOfTheContract) {
  const auto mode = json("fit " + two_modes + "--family gaussian --divergence reverse-kl");
  EXPECT_NEAR(mode.at("distribution").at("mean").at(0), -2.9976, 1e-3);
  EXPECT_NEAR(mode["distribution"].at("covariance").at(0).at(0), 1.0044 * 1.0044, 1e-3);

  const auto mixture =
      json("fit " + two_modes + "--family 'mixture(gaussian,k=2)'").at("distribution");
  EXPECT_NEAR(std::max(mixture.at("weights").at(0), mixture["weights"].at(1)), 0.6, 1e-4);
  EXPECT_EQ(mixture.at("components").at(1).at("family"), "gaussian");

  const auto box =
      json("fit 'gaussian(0,1)' --family uniform --divergence reverse-kl").at("distribution");
  EXPECT_NEAR(box.at("lower").at(0), -std::sqrt(3), 1e-4);
  EXPECT_NEAR(box.at("upper").at(0), std::sqrt(3), 1e-4);

  const auto narrow = json(
      "fit 'gaussian([0,0],covariance=[[1,0.9],[0.9,1]])' --divergence reverse-kl "
      "--family 'gaussian(covariance=diagonal)'");
  EXPECT_NEAR(narrow["distribution"]["covariance"][1][1], 0.19, 1e-5);
}

TEST_F(Command, FitsFilesOfSamplesAndCounts) {
  write("counts.csv", "boys,families\n2,1\n3,2\n4,1\n5,1\n7,1\n");
  EXPECT_EQ(json("fit counts:counts.csv --family binomial")["distribution"]["n"], 13);

  write("rows.csv", "id,x,w\n1,0,3\n2,4,1\n");
  const std::string options = " --columns x --weights w --family ";
  EXPECT_NEAR(
      json("fit samples:rows.csv" + options + "gaussian")["distribution"]["covariance"][0][0], 3,
      1e-12);
  EXPECT_NEAR(json("fit samples:rows.csv --bandwidth 2" + options +
                   "gaussian")["distribution"]["covariance"][0][0],
              7, 1e-6);
  EXPECT_THAT(run("fit samples:-" + options + "'gaussian(mean=0)'", "cat rows.csv |").out,
              HasSubstr("gaussian(0, 2)"));
}

TEST_F(Command, FitsAPosteriorFromACompiledLibrary) {
  write("data.json", "\xEF\xBB\xBF{}");
  const auto fit = json("fit 'stan:" BRIDGESTAN_MOCK
                        "' --data data.json --family gaussian --seed 3 "
                        "--threads 1 --draws draws.csv --report report.html --save fit.json");
  EXPECT_EQ(fit.at("divergence").at("name"), "reverse-kl");
  EXPECT_NEAR(fit.at("elbo").at("value"), 0, 1e-3);
  EXPECT_NEAR(fit.at("log_evidence").at("value"), 0, 1e-3);
  EXPECT_NEAR(fit.at("gap").at("value"), 0, 1e-3);
  EXPECT_LT(fit["gap"].at("error"), 1e-3);
  EXPECT_TRUE(fit["gap"].at("verdict").is_string());
  EXPECT_EQ(fit.at("summary").at(0).at("name"), "b2[1,1]");
  EXPECT_NEAR(fit["summary"][1].at("mean"), std::exp(0.5), 0.15);
  EXPECT_THAT(read("draws.csv"), HasSubstr("\nlp__,b2.1.1,b2.2.1,"));
  EXPECT_THAT(read("report.html"), HasSubstr("log evidence"));
  EXPECT_EQ(nlohmann::json::parse(read("fit.json")), fit);
  EXPECT_EQ(
      json("compare 'stan:" BRIDGESTAN_MOCK "' --family gaussian --family 'gaussian(diagonal)' "
           "--start fit.json")["fits"]
          .size(),
      2);
}

TEST_F(Command, FitsAStanProgram) {
  if (std::getenv("CMDSTAN") == nullptr) GTEST_SKIP() << "CMDSTAN is not set";
  write("data.json", R"({"J": 8, "y": [28, 8, -3, 7, -1, 1, 18, 12],
                         "sigma": [15, 10, 16, 11, 9, 11, 10, 18]})");
  const auto fit =
      json("fit 'stan:" STAN_PROGRAMS "/eight_schools.stan' --data data.json --family gaussian");
  EXPECT_NEAR(fit["log_evidence"]["value"], -32.0045, 0.05);
}

TEST_F(Command, ExitsWithOneAndPrintsJsonWhenAFitIsNotUsable) {
  const auto none = json("fit 'gaussian(0,1)' --family uniform", 1);
  EXPECT_EQ(none["status"], "no-finite-optimum");
  EXPECT_EQ(none["divergence"]["value"], "inf");
  EXPECT_EQ(json("fit " + two_modes + "--family gaussian --divergence js --max-evaluations 2",
                 1)["status"],
            "out-of-budget");
  EXPECT_EQ(json("compare 'gaussian(0,1)' --family uniform --family gaussian")["fits"][1]["status"],
            "no-finite-optimum");
}

TEST_F(Command, CountsADegenerateFitAsUsable) {
  write("x.csv", "0\n0\n0\n4\n5\n6\n");
  EXPECT_EQ(json("fit samples:x.csv --family 'mixture(gaussian,k=2)'")["status"], "degenerate");
}

TEST_F(Command, KeepsTheBestFitOnCtrlC) {
  // Signals are sent from the moment that the command catches SIGINT, which is bit 1 of SigCgt.
  write("interrupt",
        "(until grep -q divfit /proc/$$/comm && grep -q 'SigCgt:.*[2367abef]$' /proc/$$/status; do "
        "[ -d /proc/$$ ] || exit; done\n"
        " kill -INT $$) &\nexec \"$@\"");
  const Run result =
      run("fit 'student-t(3)' --family 'mixture(gaussian,k=40)' --divergence js --json "
          "--save fit.json",
          "sh interrupt");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(nlohmann::json::parse(result.out)["status"], "cancelled");
  EXPECT_EQ(read("fit.json"), result.out);
}

TEST_F(Command, ExitsWithTwoAndNamesTheCauseOfBadInput) {
  expect_refused("", "name a command");
  expect_refused("mesure", "Did you mean 'measure'?");
  expect_refused("fit " + cards, "--family is required");
  expect_refused("fit " + cards + "--famly binomial", "Did you mean '--family'?");
  expect_refused("fit " + cards + "--family binomal", "Did you mean 'binomial'?");
  expect_refused("fit " + cards + "--family binomial --divergence helinger", "'hellinger'");
  expect_refused("fit " + cards + "--family binomial --seed -1", "--seed is '-1'");
  expect_refused("fit samples:absent.csv --family gaussian", "cannot read absent.csv");
  expect_refused("fit data.csv --family gaussian", "samples:data.csv");
  expect_refused("measure " + cards, "Q is required");
  expect_refused("measure 'pmf(0.1,0.3)' 'pmf(1)'", "sum to 0.4");
  expect_refused("measure 'gaussian(0;1)' 'pmf(1)'", "  gaussian(0;1)\n            ^");
  write("x.csv", "0.5\n1.5\n");
  expect_refused("fit samples:x.csv --family gaussian --divergence js", "--smooth");
  write("x.csv", "a,b\n1,2\n3,oops\n");
  expect_refused("fit samples:x.csv --family gaussian", "x.csv: line 3, column 2 (b): 'oops'");
}

TEST_F(Command, HasExamplesInEachHelp) {
  for (const std::string command : {"", "measure", "fit", "compare"}) {
    const Run result = run(command + " --help");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.out, HasSubstr("Examples:"));
  }
}

}  // namespace
}  // namespace divfit::cli
