#include "divfit/formats/saved_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "divfit/formats/files.hpp"
#include "lib/core/checks.hpp"
#include "lib/formats/distribution_json.hpp"

namespace divfit {
namespace {

constexpr std::string_view saved_fit_format = "divfit-fit";
// In the order of Constraint.
constexpr std::array<std::string_view, 3> constraint_names = {"bounds", "ordered", "simplex"};
constexpr std::pair<const char*, double ParameterSummary::*> summary_fields[] = {
    {"mean", &ParameterSummary::mean}, {"sd", &ParameterSummary::sd},
    {"q05", &ParameterSummary::q05},   {"median", &ParameterSummary::median},
    {"q95", &ParameterSummary::q95},
};

void write_estimate(const Estimate& estimate, JsonOut& json) {
  json["value"] = json_number(estimate.value);
  json["error"] = json_number(estimate.error);
  json["method"] = estimate.method;
}

void write_posterior(const SavedPosterior& posterior, JsonOut& json) {
  write_estimate(posterior.elbo, json["elbo"]);
  write_estimate(posterior.log_evidence, json["log_evidence"]);
  JsonOut& gap = json["gap"];
  write_estimate(posterior.gap, gap);
  gap["verdict"] = posterior.verdict;
  gap["explanation"] = posterior.explanation;
  if (posterior.k_hat) gap["k_hat"] = json_number(*posterior.k_hat);
  json["corrected"] = posterior.corrected;
  JsonOut& summary = json["summary"] = JsonOut::array();
  for (const ParameterSummary& row : posterior.summary) {
    JsonOut& item = summary.emplace_back();
    item["name"] = row.name;
    for (const auto& [key, member] : summary_fields) item[key] = json_number(row.*member);
  }
  if (!posterior.parameters) return;
  for (const Parameter& parameter : posterior.parameters->list()) {
    JsonOut& item = json["parameters"].emplace_back();
    item["name"] = parameter.name;
    item["shape"] = parameter.shape;
    item["constraint"] = constraint_names.at(static_cast<int>(parameter.constraint));
    item["lower"] = json_number(parameter.lower);
    item["upper"] = json_number(parameter.upper);
  }
}

std::string text_or_empty(const JsonField& json, const char* key) {
  const auto field = json.find(key);
  return field ? field->text() : "";
}

Estimate read_estimate(const JsonField& json) {
  return {json["value"].number(), json["error"].number(), text_or_empty(json, "method")};
}

Parameter read_parameter(const JsonField& json) {
  Parameter parameter{json["name"].text()};
  const JsonField shape = json["shape"];
  for (Index i = 0; i < shape.size(); ++i) parameter.shape.push_back(shape.item(i).integer());
  const auto* const found = std::ranges::find(constraint_names, json["constraint"].text());
  if (found == constraint_names.end())
    json["constraint"].fail("must be bounds, ordered or simplex");
  parameter.constraint = static_cast<Constraint>(found - constraint_names.begin());
  parameter.lower = json["lower"].number();
  parameter.upper = json["upper"].number();
  return parameter;
}

SavedPosterior read_posterior(const JsonField& json, Index dimension) {
  const JsonField gap = json["gap"];
  SavedPosterior posterior{read_estimate(json["elbo"]), read_estimate(json["log_evidence"]),
                           read_estimate(gap), gap["verdict"].text(),
                           text_or_empty(gap, "explanation")};
  if (const auto k_hat = gap.find("k_hat")) posterior.k_hat = k_hat->number();
  if (const auto corrected = json.find("corrected")) posterior.corrected = corrected->flag();
  const JsonField summary = json["summary"];
  for (Index i = 0; i < summary.size(); ++i) {
    const JsonField item = summary.item(i);
    ParameterSummary& row = posterior.summary.emplace_back();
    row.name = item["name"].text();
    for (const auto& [key, member] : summary_fields) row.*member = item[key].number();
  }
  if (const auto listed = json.find("parameters")) {
    std::vector<Parameter> list;
    for (Index i = 0; i < listed->size(); ++i) list.push_back(read_parameter(listed->item(i)));
    const Index coordinates = posterior.parameters.emplace(std::move(list)).dimension();
    if (coordinates != dimension) {
      listed->fail(
          fmt::format("have {} coordinates, but the distribution has {}", coordinates, dimension));
    }
  }
  return posterior;
}

void check_saved_version(const JsonField& json) {
  if (const auto format = json.find("format"); format && format->text() != saved_fit_format) {
    format->fail(fmt::format("must be \"{}\"", saved_fit_format));
  }
  const auto version = json.find("version");
  if (version && (version->integer() < 1 || version->integer() > saved_fit_version)) {
    version->fail(fmt::format("is {}, but this divfit reads versions 1 to {}", version->integer(),
                              saved_fit_version));
  }
}

void check_saved_size(std::string_view json) {
  if (json.size() <= limits::saved_fit_bytes) return;
  reject("the saved fit has {} bytes, past the limit of {}", json.size(), limits::saved_fit_bytes);
}

}  // namespace

std::string format_saved_fit(const SavedFit& fit) {
  JsonOut json;
  json["format"] = saved_fit_format;
  json["version"] = saved_fit_version;
  json["status"] = fit.status;
  json["reason"] = fit.reason;
  json["family"] = fit.family_name;
  json["divergence"]["name"] = fit.divergence_name;
  write_estimate(fit.divergence, json["divergence"]);
  json["parameter_count"] = fit.parameter_count;
  json["evaluations"] = fit.evaluations;
  if (fit.bic) json["bic"] = json_number(*fit.bic);
  if (!fit.names.empty()) json["names"] = fit.names;
  if (fit.posterior) write_posterior(*fit.posterior, json);
  json["distribution"] = distribution_to_json(fit.distribution);
  return json_text(json);
}

SavedFit parse_saved_fit(std::string_view json) {
  check_saved_size(json);
  const nlohmann::json document = parse_json(json);
  const JsonField root(document, "");
  check_saved_version(root);
  if (root.find("family") && !root.find("status") && !root.find("distribution")) {
    return {distribution_from_json(root)};
  }

  SavedFit fit{distribution_from_json(root["distribution"])};
  fit.status = text_or_empty(root, "status");
  fit.reason = text_or_empty(root, "reason");
  fit.family_name = text_or_empty(root, "family");
  if (const auto divergence = root.find("divergence")) {
    fit.divergence_name = (*divergence)["name"].text();
    fit.divergence = read_estimate(*divergence);
  }
  if (const auto count = root.find("parameter_count")) fit.parameter_count = count->integer();
  if (const auto count = root.find("evaluations")) fit.evaluations = count->integer();
  if (const auto bic = root.find("bic")) fit.bic = bic->number();
  if (root.find("gap")) fit.posterior = read_posterior(root, fit.distribution->dimension());
  if (const auto names = root.find("names")) {
    for (Index i = 0; i < names->size(); ++i) fit.names.push_back(names->item(i).text());
    if (!fit.posterior) require_size("names", names->size(), fit.distribution->dimension());
  }
  return fit;
}

void save_fit(const std::filesystem::path& path, const SavedFit& fit) {
  if (!fit.posterior && !fit.names.empty()) {
    require_size("save_fit: names", std::ssize(fit.names), fit.distribution->dimension());
  }
  const std::string json = format_saved_fit(fit);
  check_saved_size(json);
  write_whole_file(path, json);
}

SavedFit load_fit(const std::filesystem::path& path) {
  const std::string json = read_whole_file(path, limits::saved_fit_bytes);
  try {
    return parse_saved_fit(json);
  } catch (const std::invalid_argument& error) {
    reject("{}: {}", path.string(), error.what());
  }
}

}  // namespace divfit
