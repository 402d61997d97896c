// What to draw of a target and its fits, apart from how: the terminal and SVG both draw panels.
#pragma once

#include <string>
#include <vector>

#include "cli/output/outcome.hpp"

namespace divfit::cli {

enum class Mark {
  bars,     // centred on x, each `width` wide
  area,     // a filled curve
  line,     // broken wherever x is NaN
  markers,  // a fit's masses
  dots,     // a scatter of draws
};

struct Series {
  Mark mark = Mark::line;
  // 0 for the target, then the fits in order of rank.
  int role = 0;
  std::vector<double> x;
  std::vector<double> y;
  double width = 0;
};

struct Range {
  double lower = 0;
  double upper = 1;

  double width() const { return upper - lower; }
  double at(double share) const { return lower + share * width(); }
  double share(double value) const { return (value - lower) / width(); }
};

struct Panel {
  std::string x_label;
  std::string y_label;
  Range x;
  Range y;
  bool has_whole_x = false;
  std::vector<Series> series;
};

// The target and the first few fits that can be drawn, on the user's scale.
class Scene {
 public:
  Scene(const Outcome& outcome, std::size_t most_fits);

  // By role. That of a missing target is empty.
  const std::vector<std::string>& labels() const { return labels_; }
  // Of the first coordinates that vary.
  std::vector<Panel> marginals(Index most) const;
  std::vector<Panel> pairs(Index most_coordinates) const;

 private:
  struct Layer {
    int role;
    AnyDistribution distribution;
  };
  std::vector<Layer> projected(const std::vector<Index>& axes) const;
  static Range view_of(const std::vector<Layer>& layers);
  std::vector<Index> first_axes(Index most) const;
  bool varies(Index axis) const;
  Panel marginal(Index axis) const;
  Panel pair(Index first, Index second) const;

  const Outcome& outcome_;
  std::vector<Layer> layers_;
  std::vector<std::string> labels_;
};

// The objective by iteration, for each fit that took steps. Fits need not share an objective.
std::vector<Panel> trace_panels(const Outcome& outcome, std::size_t most_fits);

}  // namespace divfit::cli
