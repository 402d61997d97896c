// Runs the built command through the shell, in a folder of its own.
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "divfit/formats/files.hpp"
#include "tests/support/expect.hpp"

namespace divfit::cli {

using testing::HasSubstr;
using testing::Not;

class Command : public testing::Test {
 protected:
  struct Run {
    int status;
    std::string out;
    std::string error;
  };

  void SetUp() override {
    std::string pattern = testing::TempDir() + "divfit-XXXXXX";
    folder = mkdtemp(pattern.data());
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  void write(const std::string& name, const std::string& text) const {
    write_whole_file(folder / name, text);
  }
  std::string read(const std::string& name) const {
    return read_whole_file(folder / name, 1 << 26);
  }

  // `before` is shell text that precedes the command.
  Run run(const std::string& arguments, const std::string& before = "") const {
    const std::string line = "cd '" + folder.string() + "' && (" + before +
                             " '" DIVFIT_COMMAND "' " + arguments + ") </dev/null >.out 2>.error";
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), read(".out"), read(".error")};
  }

  nlohmann::json json(const std::string& arguments, int status = 0) const {
    const Run result = run(arguments + " --json");
    EXPECT_EQ(result.status, status) << arguments << '\n' << result.error;
    return nlohmann::json::parse(result.out);
  }

  double measured(const std::string& arguments) const {
    return json("measure " + arguments).at("measures").at(0).at("value");
  }

  void expect_refused(const std::string& arguments, const std::string& text,
                      const std::string& before = "") const {
    const Run result = run(arguments, before);
    EXPECT_EQ(result.status, 2) << arguments.substr(0, 200);
    EXPECT_THAT(result.error, HasSubstr(text));
    EXPECT_EQ(result.out, "");
  }

  std::filesystem::path folder;
};

}  // namespace divfit::cli
