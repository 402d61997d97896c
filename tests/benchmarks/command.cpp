// Times the command's reader of tables, on the file that $DIVFIT_TABLE names.
#include <cstdlib>

#include "cli/input/data_table.hpp"
#include "cli/input/input_bytes.hpp"
#include "tests/benchmarks/driver.hpp"

int main(int argc, char** argv) {
  using namespace divfit;
  const auto read = [](const driver::Job& job) {
    driver::time([&] {
      const cli::InputBytes bytes(std::getenv("DIVFIT_TABLE"), cli::most_table_bytes);
      return cli::parse_table(bytes.view(), {.threads = job.threads()}).values.col(0).mean();
    });
  };
  return driver::run(argc, argv, {{"read", read}});
}
