#include "divfit/families/categorical_family.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/table.hpp"
#include "lib/distributions/conversions.hpp"
#include "solvers/families/members.hpp"
#include "solvers/families/simplex.hpp"

namespace divfit {

std::string CategoricalFamily::name() const {
  return spell_family("categorical", {{"probabilities", options_.probabilities.describe()}});
}

AnyDistribution CategoricalFamily::start(const Distribution& like) const {
  const Table table = as_table(like);
  if (!options_.probabilities.any()) return table;
  return Table::from_probabilities(hold_in_simplex(table.probabilities(), options_.probabilities,
                                                   "categorical: probabilities"))
      .on(table.values());
}

Chart CategoricalFamily::chart(const Distribution& anchor) const {
  const auto& table = member_as<Table>(anchor);
  const Simplex simplex(table.probabilities(), options_.probabilities);
  return {simplex.size(), [simplex, table, values = table.values()](const VectorView& step) {
            const Vector masses = simplex.at(step);
            return Member{step.isZero(0) ? table : Table::from_probabilities(masses).on(values),
                          [=](Index, const MatrixView& points, const VectorView& weights,
                              VectorOut gradient) {
                            Vector totals = Vector::Zero(values.size());
                            for (Index i = 0; i < weights.size(); ++i) {
                              if (weights[i] == 0) continue;
                              totals[std::lower_bound(values.begin(), values.end(), points(i, 0)) -
                                     values.begin()] += weights[i];
                            }
                            gradient += simplex.score(masses, totals);
                          }};
          }};
}

Index CategoricalFamily::parameter_count(const Distribution& member) const {
  const Index size = member_as<Table>(member).size();
  return std::max<Index>(0, size - options_.probabilities.count(size) - 1);
}

}  // namespace divfit
