// The plain sentences that go with a gap.
#pragma once

#include <string>
#include <vector>

#include "divfit/elbo/assessment.hpp"

namespace divfit {

// What the gap and its verdict mean, and what to try; then the `remarks`, which are sentences.
// `names` label the coordinates of missed modes.
std::string explain(const Assessment& assessment, const std::vector<std::string>& names,
                    const std::vector<std::string>& remarks);

}  // namespace divfit
