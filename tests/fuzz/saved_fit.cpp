// Any text is a saved fit, or is refused with std::invalid_argument. A fit that loads can be saved,
// and then loads again.
#include "divfit/formats/saved_fit.hpp"

#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  std::optional<divfit::SavedFit> fit;
  try {
    fit = divfit::parse_saved_fit({reinterpret_cast<const char*>(bytes), size});
  } catch (const std::invalid_argument&) {
    return 0;
  }
  divfit::parse_saved_fit(divfit::format_saved_fit(*fit));
  return 0;
}
