// The files that the command writes, and its limits on those that it reads.
#include <dlfcn.h>

#include <algorithm>

#include "cli/input/data_table.hpp"
#include "divfit/formats/saved_fit.hpp"
#include "tests/cli/command.hpp"

namespace divfit::cli {
namespace {

TEST_F(Command, LoadsWhatItSaved) {
  write("x.csv", "a,b\n0.1,7\n1.7,2\n2.9,5\n4.3,3\n");
  const auto fit = json("fit samples:x.csv --family gaussian --save fit.json");
  EXPECT_EQ(measured("fit.json fit.json --divergence kl"), 0);
  EXPECT_EQ(format_saved_fit(load_fit(folder / "fit.json")), read("fit.json"));
  EXPECT_THAT(load_fit(folder / "fit.json").names, testing::ElementsAre("a", "b"));
  const auto ranked = json("compare samples:x.csv --candidate fit.json")["fits"][0];
  EXPECT_NEAR(ranked["divergence"]["value"], fit["divergence"]["value"], 1e-12);
}

TEST_F(Command, DrawsTheSameRowsForOneSeedAndReadsThemBack) {
  const std::string fit =
      "fit 'gaussian([1,20],[1,2])' --family gaussian --draw-count 1e4 --draws ";
  for (const char* rest : {"a.csv --seed 1", "b.csv --seed 1", "c.csv --seed 2"}) json(fit + rest);
  EXPECT_EQ(read("a.csv"), read("b.csv"));
  const DataTable draws = parse_table(read("a.csv"), {});
  EXPECT_NE(draws.values, parse_table(read("c.csv"), {}).values);
  EXPECT_THAT(draws.names, testing::ElementsAre("x.1", "x.2"));
  EXPECT_EQ(draws.values.rows(), 10'000);
  EXPECT_NEAR(draws.values.col(1).mean(), 20, 0.1);
}

TEST_F(Command, KeepsNamesAsText) {
  write("x.csv", "<script>alert(1)</script>,=1+1,\"a.b, c\"\n0,1,5\n1,3,2\n2,2,9\n5,0,1\n3,7,4\n");
  json("fit samples:x.csv --family gaussian --report r.html --draws d.csv --plot p.svg");
  for (const char* file : {"r.html", "p.svg"}) {
    EXPECT_THAT(read(file), Not(HasSubstr("<script")));
    EXPECT_THAT(read(file), HasSubstr("&lt;script&gt;"));
    EXPECT_THAT(read(file), Not(testing::ContainsRegex("src=|href=|url\\(|nan")));
  }
  EXPECT_THAT(read("d.csv"), HasSubstr(",'=1+1,a_b_ c\n"));
}

TEST_F(Command, ReportsOnFitsWithNoSpreadOrAtExtremeScales) {
  write("same.csv", "3\n3\n3\n");
  for (const char* fit :
       {"'pmf(1)' --family categorical", "samples:same.csv --family poisson",
        "samples:same.csv --family gaussian", "'poisson(1e6)' --family poisson",
        "'gaussian(1e150,1e140)' --family gaussian", "'gaussian(0,1e-150)' --family gaussian",
        "'gamma(0.2,1)' --family gamma", "'student-t(1)' --family student-t",
        "'uniform([0,0],[1,2])' --family uniform"}) {
    const Run result = run(std::string("fit --report r.html ") + fit);
    EXPECT_EQ(result.status, 0) << fit << result.error;
    EXPECT_THAT(read("r.html"), HasSubstr("<svg")) << fit;
    EXPECT_THAT(read("r.html"), Not(testing::ContainsRegex("[ML ]-?(nan|inf)[ .ML]"))) << fit;
  }
}

TEST_F(Command, NeverHarmsAnExistingFile) {
  write("old", "precious");
  write("x.csv", "1\n2\n");
  EXPECT_EQ(run("fit 'gaussian(0,1)' --family uniform --save old").status, 1);
  expect_refused("fit 'gaussian(0,-1)' --family gaussian --save old", "sd");
  expect_refused("fit samples:x.csv --family gaussian --save old --draws no/d.csv", "no folder");
  expect_refused("fit samples:x.csv --family gaussian --draws ./x.csv", "also an input");
  const Run full =
      run("fit samples:x.csv --family gaussian --draws old", "trap '' XFSZ; ulimit -f 16;");
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.error, HasSubstr("cannot write old"));
  EXPECT_EQ(read("old"), "precious");
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder)), 4);
}

TEST_F(Command, RefusesInputPastItsLimitsInLittleMemory) {
  // AddressSanitizer reserves far more than the cap. So does each thread of the OpenBLAS that a
  // shared Ceres loads.
  const std::string cap =
      dlsym(RTLD_DEFAULT, "__asan_init") ? "" : "ulimit -d 200000; OPENBLAS_NUM_THREADS=1";
  const std::string fit = "fit --family gaussian ";
  write("huge", "");
  std::filesystem::resize_file(folder / "huge", most_table_bytes + 1);
  std::filesystem::create_symlink("huge", folder / "huge.json");
  expect_refused(fit + "samples:huge", "past the limit", cap);
  expect_refused(fit + "huge.json", "past the limit", cap);
  write("deep.json", std::string(20'000'000, '['));
  expect_refused(fit + "deep.json", "past the limit", cap);
  write("wide.csv", "1" + std::string(20'000'000, ','));
  expect_refused(fit + "samples:wide.csv", "past the limit", cap);
  expect_refused(fit + "'" + std::string(100'000, '(') + "'", "past the limit", cap);
  expect_refused("fit 'gaussian(0,1)' --family 'mixture(gaussian,k=1e9)'", "10000", cap);
  expect_refused(fit + "'binomial(1e300,0.5)'", "past the limit", cap);
  expect_refused(fit + "'gaussian(0,1)' --draws d.csv --draw-count 1e12", "past the limit", cap);

  // A short file that describes a large matrix.
  std::string zeros = "0";
  std::string rows;
  for (int i = 1; i < 16'000; ++i) zeros += ",0", rows += ",[]";
  write("ragged.json", R"({"family": "gaussian", "mean": [)" + zeros + R"(], "covariance": [[)" +
                           zeros + "]" + rows + "]}");
  expect_refused(fit + "ragged.json", "covariance[1] has 0 entries", cap);
}

}  // namespace
}  // namespace divfit::cli
