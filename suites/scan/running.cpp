#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "poolcheck/generators/draw.hpp"
#include "poolcheck/suites/scan/assessment.hpp"
#include "poolcheck/suites/scan/scan.hpp"

namespace poolcheck {
namespace {

constexpr std::int64_t kMostLayerElements = std::int64_t{1} << 27;

/// Layers that are alike, of which the first gives the case its name.
struct DistinctLayer {
  scan::Header header;
  std::vector<Layer*> layers;
};

/// Ordinary values, as a model has them. They are all negative in the first half of the tensor's
/// planes, where zero padding would win a maximum, and of both signs in the rest.
Tensor ordinary_input(ElementType type, const Shape& shape) {
  Tensor tensor(type, shape);
  const std::int64_t planes = shape[0] * shape[1];
  const std::int64_t negative = planes == 0 ? 0 : tensor.size() / planes * ((planes + 1) / 2);
  const std::uint64_t steps = is_float(type) ? 4096 : 127;
  const Number step = is_float(type) ? 1.0L / 1024 : 1;
  RandomBits bits(1);
  for (std::int64_t index = 0; index < tensor.size(); ++index) {
    const Number magnitude = static_cast<Number>(1 + bits.below(steps)) * step;
    const bool is_negative = traits(type).lowest < 0 && (index < negative || bits.below(2) == 0);
    tensor.set(index, is_negative ? -magnitude : magnitude);
  }
  return tensor;
}

/// Adds a note where a valid layer is not run as it stands.
std::optional<scan::Header> runnable_header(Layer& layer) {
  std::vector<Remark> said_before;
  std::optional<scan::Header> header = scan::header_for(layer.node, said_before);
  if (!header || layer.status() == name(Remark::Kind::invalid)) return std::nullopt;
  const bool has_open_batch = header->shape.front() == translation::kDynamic;
  if (has_open_batch) header->shape.front() = 1;
  const auto note = [&](std::string text) { layer.remarks.push_back({.text = std::move(text)}); };
  if (header->is_dynamic()) {
    note("It was not run, as its sizes are open; --input-shape fixes them.");
    return std::nullopt;
  }
  if (element_count(header->shape).value_or(INT64_MAX) > kMostLayerElements) {
    note(fmt::format("It was not run, as its input has over {} elements.", kMostLayerElements));
    return std::nullopt;
  }
  if (has_open_batch) note("It was run with a batch of 1.");
  return header;
}

void note_findings(const std::vector<Finding>& findings, const DistinctLayer& distinct) {
  for (const Finding& finding : findings) {
    if (std::ranges::count(finding.origins, distinct.layers.front()->title()) == 0) continue;
    const std::string text = fmt::format("{} fails on it: {}finding {}{}.", finding.target,
                                         finding.accepted() ? "accepted " : "", finding.id,
                                         finding.cause ? " (" + *finding.cause + ")" : "");
    for (Layer* layer : distinct.layers) layer->remarks.push_back({.text = text});
  }
}

}  // namespace

Result run_layers(Result scanned, const Targets& targets, const RunOptions& options) {
  if (targets.empty()) return scanned;
  std::vector<DistinctLayer> distinct;
  std::int64_t left_out = 0;
  for (Layer& layer : scanned.layers) {
    const std::optional<scan::Header> header = runnable_header(layer);
    if (!header) {
      ++left_out;
      continue;
    }
    const auto alike = std::ranges::find(distinct, *header, &DistinctLayer::header);
    (alike == distinct.end() ? distinct.emplace_back(DistinctLayer{*header}) : *alike)
        .layers.push_back(&layer);
  }

  const auto case_at = [&](std::int64_t number) {
    const scan::Header& header = distinct[number].header;
    return StoredCase{case_of(header, ordinary_input(header.type, header.shape)),
                      distinct[number].layers.front()->title()};
  };
  // One at a time, as real layers are large.
  Result result = run_cases({std::ssize(distinct), case_at, 1}, targets, options);
  for (const DistinctLayer& layer : distinct) note_findings(result.findings, layer);
  if (left_out > 0) {
    scanned.notes.push_back(
        fmt::format("Layers that were not run, for the reasons beside them: {} of {}.", left_out,
                    scanned.layers.size()));
  }
  result.run.suite = scanned.run.suite;
  result.run.seconds += scanned.run.seconds;
  result.notes.insert(result.notes.begin(), scanned.notes.begin(), scanned.notes.end());
  result.layers = std::move(scanned.layers);
  return result;
}

}  // namespace poolcheck
