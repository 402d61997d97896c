// Compiling .stan files: the cache, with a stand-in for CmdStan, and a real program where $CMDSTAN
// names an installation.
#include <cstdlib>
#include <fstream>

#include "divfit/core/random.hpp"
#include "divfit/families/gaussian_family.hpp"
#include "divfit/posterior/fit.hpp"
#include "divfit/targets/stan.hpp"
#include "lib/targets/evaluator.hpp"
#include "tests/support/expect.hpp"

namespace divfit {
namespace {

namespace fs = std::filesystem;

class CompileStan : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "divfit-XXXXXX";
    root = mkdtemp(name.data());
    // Every character here means something to a shell or to make.
    folder = root / "a b'$(c)\";#%,*";
    fs::create_directories(folder / "cmdstan/bin");
    write("cmdstan/bin/stanc", "#!/bin/sh\n");
    fs::permissions(folder / "cmdstan/bin/stanc", fs::perms::owner_all);
    // The "compiler" creates the file that follows -o.
    write("cmdstan/cc", "while [ \"$1\" != -o ]; do shift; done; : > \"$2\"\n");
    write("cmdstan/makefile", "COMPILE.cpp = sh cc\nLINK.cpp = sh cc\n");
    options = {.cmdstan = folder / "cmdstan", .cache = folder / "cache", .on_compile = [this] {
                 ++compilations;
               }};
  }
  void TearDown() override { fs::remove_all(root); }

  fs::path write(const std::string& name, const std::string& text) const {
    std::ofstream(folder / name) << text;
    return folder / name;
  }

  fs::path root;
  fs::path folder;
  StanOptions options;
  int compilations = 0;
};

TEST_F(CompileStan, CachesByContentWhateverThePath) {
  const fs::path library = compile_stan(write("a.stan", "one"), options);
  EXPECT_TRUE(fs::exists(library));
  EXPECT_EQ(compile_stan(write("b.stan", "one"), options), library);
  EXPECT_EQ(compilations, 1);
  EXPECT_NE(compile_stan(write("a.stan", "two"), options), library);
  fs::create_directory(folder / "cmdstan/make");
  write("cmdstan/make/local", "O = 1");
  EXPECT_NE(compile_stan(folder / "b.stan", options), library);
  EXPECT_EQ(compilations, 3);
}

TEST_F(CompileStan, ReportsAFailedBuildAndLeavesNothing) {
  write("cmdstan/cc", "echo out of memory; exit 1\n");
  EXPECT_THAT([&] { compile_stan(write("a.stan", "one"), options); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("out of memory")));
  EXPECT_TRUE(fs::is_empty(options.cache));
}

TEST_F(CompileStan, ReportsAFolderThatIsNotCmdStan) {
  options.cmdstan = root;
  EXPECT_THAT(
      [&] { compile_stan(write("a.stan", "one"), options); },
      testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("not a built CmdStan")));
}

TEST_F(CompileStan, PassesOnStansErrorsAlsoFromAnInclude) {
  if (std::getenv("CMDSTAN") == nullptr) GTEST_SKIP() << "CMDSTAN is not set";
  const StanOptions real{.cache = root / "cache"};
  EXPECT_REJECTED(compile_stan(write("typo.stan", "model { x ~ normal(0, 1); }"), real),
                  "typo.stan', line 1");
  write("part.stan", "model { missing ~ normal(0, 1); }");
  EXPECT_REJECTED(compile_stan(write("whole.stan", "#include part.stan\n"), real), "missing");
}

Posterior stan_schools(const std::string& data) {
  return load_stan(fs::path(STAN_PROGRAMS) / "eight_schools.stan", {.data_json = data});
}

// One test, so that parallel runs do not each compile the program. The data are Rubin's (1981).
TEST(RealStan, AgreesWithCppAndFits) {
  if (std::getenv("CMDSTAN") == nullptr) GTEST_SKIP() << "CMDSTAN is not set";
  const Posterior stan = stan_schools(R"({"J": 8, "y": [28, 8, -3, 7, -1, 1, 18, 12],
                                          "sigma": [15, 10, 16, 11, 9, 11, 10, 18]})");
  const Vector y{{28, 8, -3, 7, -1, 1, 18, 12}};
  const Vector sigma{{15, 10, 16, 11, 9, 11, 10, 18}};
  const Posterior native{{reals("eta", 8), real("mu"), positive("tau")}, [&](const auto& z) {
                           const auto eta = z.vector("eta");
                           const auto mu = z.scalar("mu");
                           const auto tau = z.scalar("tau");
                           return normal_log_density(eta, 0, 1) + normal_log_density(mu, 0, 5) +
                                  cauchy_log_density(tau, 0, 5) +
                                  normal_log_density(y, mu + tau * eta.array(), sigma);
                         }};
  EXPECT_TRUE(stan.model().thread_safe());
  const Matrix points = Random(1).normals(5000, 10);
  Matrix expected(5000, 10);
  Matrix actual(5000, 10);
  const Vector values = Evaluator(native.model()).log_densities(points, expected);
  EXPECT_TRUE(Evaluator(stan.model()).log_densities(points, actual).isApprox(values));
  EXPECT_TRUE(actual.isApprox(expected));
  const Vector point = points.row(0);
  EXPECT_DOUBLE_EQ(stan.constrain(point)[17], point[8] + std::exp(point[9]) * point[7]);
  EXPECT_EQ(stan.names()[17], "theta[8]");
  EXPECT_NEAR(stan.unconstrain(stan.constrain(point)).log_jacobian, point[9], 1e-12);
  EXPECT_REJECTED(stan_schools(R"({"J": 8})"), "variable name=y");
  EXPECT_REJECTED(stan_schools("{"), "JSON");

  // The evidence is by quadrature, and the moments are posteriordb's.
  const PosteriorFit result = fit(stan, GaussianFamily{});
  EXPECT_EQ(result.status, Status::converged);
  EXPECT_NEAR(result.log_evidence.value, -32.0045, 0.05);
  EXPECT_NEAR(result.summary_of("theta[1]").mean, 6.1505, 0.15 * 5.6159);
  EXPECT_NEAR(std::log(result.summary_of("tau").sd / 3.1985), 0, 0.15);
}

}  // namespace
}  // namespace divfit
