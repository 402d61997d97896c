// Tables as people save them give the clean file's numbers, or an error that names the cause.
#include <fmt/format.h>

#include "cli/input/data_table.hpp"
#include "tests/support/expect.hpp"

namespace divfit::cli {
namespace {

void expect_table(std::string_view text, const Matrix& expected, const TableOptions& options = {}) {
  SCOPED_TRACE(text.substr(0, 200));
  Matrix values;
  ASSERT_NO_THROW(values = parse_table(text, options).values);
  ASSERT_EQ(values.rows(), expected.rows());
  ASSERT_EQ(values.cols(), expected.cols());
  EXPECT_TRUE(values == expected);
}

TEST(DataTable, ReadsTwoColumnsHoweverTheyWereSaved) {
  for (const char* text : {
           "1.5,-2\n1234.5,4",
           "x,y\r\n1.5,-2\r\n1234.5,4\r\n\r\n",
           "\xEF\xBB\xBF"
           "1.5,-2\r1234.5,4\r",
           "x\ty\n1.5\t-2\n \n1234.5\t4\n",
           "x;y\n1,5;-2\n1234,5;4\n;\n",
           "1,5;−2\n1.234,5;+4\n",
           "x\ty\n1,5\t-2\n1\u00A0234,5\t4\n",
           "sep=|\nx|y\n1.5|-2\n1234.5|4\n",
           "\"x\",\"y\nz\"\n\"1.5\",\"-2\"\n\"1,234.5\",\"4\"\n",
           "x, y,\n 1.5 , -2,\n,,\n1.2345e3,\t4,\n",
           "Heights, by day\n\nx,y\n1.5,-2\n1234.5,4\n",
           "Heights, by day\nx,y\n1.5,-2\n1234.5,4\n",
           "Survey, 2020\nx,y\n1.5,-2\n1234.5,4\n",
           "Heights,\nx,y\n1.5,-2\n1234.5,4\n",
           "Heights\n1.5,-2\n1234.5,4\n",
           "Source,lab\nRows,2\n\nx,y\n1.5,-2\n1234.5,4\n",
           "\"\",\"x\",\"y\"\n\"1\",1.5,-2\n\"2\",1234.5,4\n",
           ",x,y\n7,1.5,-2\n9,1234.5,4\n",
           ",0,1\n0,1.5,-2\n1,1234.5,4\n",
           "\"x\" \"y\"\n\"1\" 1.5 -2\n\"2\" 1234.5 4\n",
           "car,x,day,y\n\"a, \"\"b\"\"\",1.5,2024-01-31,-2\n5\" c,1234.5,2024-02-01,4\n",
           "# x y\n  1.5   -2\n1234.5  4\n",
           "# method = variational\nlp__,x,y\n# eta = 1\n0,9,9\n0,1.5,-2\n0,1234.5,4\n",
           "# save_warmup = true\nlp__,x,y\n0,9,9\n# Adaptation terminated\n# 1, "
           "1\n0,1.5,-2\nnan,1234.5,4\n#\n",
       }) {
    expect_table(text, Matrix{{1.5, -2}, {1234.5, 4}});
  }
}

TEST(DataTable, ReadsOneColumnHoweverItWasSaved) {
  for (const char* text :
       {"1.5\n2\n", "x\n1.5\n\n2\n", "x\n1,5\n2\n", "\"x\"\n\"1,5\"\n\"2\"\n", ",x\n0,1.5\n1,2\n",
        "Heights of the class\nx\n1.5\n2\n", "Heights\n\nx\n1.5\n2\n", "Heights\n\"\"\nx\n1.5\n2\n",
        "x;\n1,5;\n2;\n", "\"x\"\n\"1\" 1.5\n\"2\" 2\n", "height in cm\n1.5\n2\n"}) {
    expect_table(text, Matrix{{1.5}, {2}});
  }
  expect_table(std::string_view("\xFF\xFEx\0\n\0"
                                "7\0\n\0",
                                10),
               Matrix{{7}});
}

TEST(DataTable, ReportsEachBadCellAndDropsNone) {
  EXPECT_REJECTED(parse_table("x,y\n1,\n2,3\n", {}), "line 2, column 2 (y): the cell is empty");
  EXPECT_REJECTED(parse_table("x,y\r\n1,2\r\n\r\n3\r\n", {}), "line 4, column 2");
  EXPECT_REJECTED(parse_table("x,y\n1,2\n3,4,5\n", {}), "line 3 has 3 cells");
  EXPECT_REJECTED(parse_table("x,y\nNA,NA\n1,2\n", {}), "line 2, column 1 (x): 'NA'");
  EXPECT_REJECTED(parse_table("x,y\n#DIV/0!,1\n1,2\n", {}), "line 2, column 1");
  EXPECT_REJECTED(parse_table("x,y\nabc,1\n1,2\n", {}), "line 2, column 1");
  EXPECT_REJECTED(parse_table("abc,1\n1,2\n3,4\n", {}), "line 1, column 1");
  EXPECT_REJECTED(parse_table("x,y\n1,2\nabc,def\n3,4\n", {}), "line 3, column 1");
  EXPECT_REJECTED(parse_table("x,y\n1,5%\n2,7%\n", {}), "'5%' is not a number");
  EXPECT_REJECTED(parse_table("x\nabc\n1\n", {}), "line 2");
  EXPECT_REJECTED(parse_table("1.2.3\n1\n2\n", {}), "line 1");
  EXPECT_REJECTED(parse_table("１．５\n1\n2\n", {}), "line 1");
  EXPECT_REJECTED(parse_table("nan\n1\n2\n", {}), "line 1, column 1");
  EXPECT_REJECTED(parse_table("x\n1\n\"\"\n2\n", {}), "line 3, column 1");
  EXPECT_REJECTED(parse_table("x\n1\n1e999\n", {}), "line 3");
  EXPECT_REJECTED(parse_table("x\n1\n\"2\n3\n", {}), "line 3 opens a quote");
  EXPECT_REJECTED(parse_table("x,y\n", {}), "no rows");
  EXPECT_REJECTED(parse_table("", {}), "no rows");
}

TEST(DataTable, AsksWhereAFileCanBeReadInTwoWays) {
  EXPECT_REJECTED(parse_table("x\n1,5\n2,5\n", {}), "one number or two");
  expect_table("x\n1,5\n2,5\n", Matrix{{1.5}, {2.5}}, {.decimal_mark = ','});
  expect_table("x\n1,5\n2,5\n", Matrix{{1, 5}, {2, 5}}, {.separator = ','});
  EXPECT_REJECTED(parse_table("x\ty\n1,234\t5\n", {}), "decimals or thousands");
  expect_table("x\ty\n1,234\t5\n", Matrix{{1234, 5}}, {.decimal_mark = '.'});
  EXPECT_REJECTED(parse_table("k;n\n0;1.033\n1;7\n", {.holds_counts = true}),
                  "decimals or thousands");
  EXPECT_REJECTED(parse_table("x;y\n1,5;2,5\n1.5;2\n", {}), "does not suit the decimal mark");
  EXPECT_REJECTED(parse_table("x,y\ncm,kg\n1,2\n", {}), "--skip 1");
}

TEST(DataTable, ChoosesColumnsAndWeights) {
  const char* const text = "id,Height,w,note\n1,1.5,3,\n2,2.5,1,late\n";
  const DataTable table = parse_table(text, {.columns = {"height", "1"}, .weights = "w"});
  EXPECT_EQ(table.values, (Matrix{{1.5, 1}, {2.5, 2}}));
  EXPECT_EQ(*table.weights, (Vector{{3, 1}}));
  EXPECT_THAT(table.names, testing::ElementsAre("Height", "id"));
  EXPECT_REJECTED(parse_table(text, {.columns = {"hieght"}}), "Did you mean 'Height'?");
  EXPECT_REJECTED(parse_table("x,w\n1,2\n2,-1\n", {.weights = "w"}), "line 3, column 2 (w): '-1'");
  for (const char* counts :
       {"0,5\n1,7\n", "Title\n0,5\n1,7\n", "count,value\n5,0\n7,1\n", ",count\n0,5\n1,7\n",
        "\"\",\"Var1\",\"Freq\"\n\"1\",\"0\",5\n\"2\",\"1\",7\n"}) {
    expect_table(counts, Matrix{{0}, {1}}, {.holds_counts = true});
    EXPECT_EQ(*parse_table(counts, {.holds_counts = true}).weights, (Vector{{5, 7}}));
  }
}

TEST(DataTable, ReadsALargeFileInPiecesEvenAcrossAQuotedCell) {
  constexpr Index rows = 120'000;
  const Vector expected = Vector::LinSpaced(rows, 0, rows - 1);
  std::string lines;
  for (int i = 0; i < 100'000; ++i) lines += "z,0\n";
  for (const std::string& middle : {std::string("a"), '"' + lines + '"'}) {
    std::string text = "name,x\r\n";
    for (Index i = 0; i < rows; ++i)
      text += fmt::format("{},{:06}\r\n", i == rows / 2 ? middle : "a", i);
    expect_table(text, expected, {.threads = 1});
    expect_table(text, expected, {.threads = 2});
    EXPECT_REJECTED(parse_table(text + "a,b\n", {}),
                    middle == "a" ? "line 120002," : "line 220002,");
  }
}

}  // namespace
}  // namespace divfit::cli
