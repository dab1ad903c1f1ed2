#include "poolcheck/suites/scan/scan.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "poolcheck/core/version.hpp"
#include "poolcheck/formats/models/model.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/suites/scan/assessment.hpp"
#include "poolcheck/targets/installation.hpp"

namespace poolcheck {
namespace {

std::string version_title(const PoolNode& node) {
  const Opset any_version{node.opset.family};
  const Family& family = family_of(any_version);
  const OperatorVersion* version = family.find_operator(node.op, node.opset.version);
  return version == nullptr || node.opset.version > family.newest_version ? node.op
                                                                          : version->title();
}

/// Models repeat their layers, and assessing one with open sizes takes a search.
class Assessor {
 public:
  explicit Assessor(std::optional<Opset> to) : to_(std::move(to)) {}

  void complete(Layer& layer) {
    std::vector<Remark>& remarks = layer.remarks;
    if (const auto header = scan::header_for(layer.node, remarks)) {
      const scan::Assessment& assessment = assessment_of(*header);
      layer.counterpart = assessment.counterpart;
      remarks.insert(remarks.end(), assessment.remarks.begin(), assessment.remarks.end());
      if (auto remark = scan::stated_output_remark(layer.node, *header))
        remarks.push_back(std::move(*remark));
    }
    if (layer.node.pad) remarks.push_back(scan::pad_remark(layer.node));
    std::ranges::stable_sort(remarks, {}, &Remark::kind);
  }

 private:
  using Known = std::pair<scan::Header, scan::Assessment>;

  const scan::Assessment& assessment_of(const scan::Header& header) {
    const auto known = std::ranges::find(known_, header, &Known::first);
    if (known != known_.end()) return known->second;
    return known_.emplace_back(header, scan::assess(header, to_)).second;
  }

  std::optional<Opset> to_;
  std::vector<Known> known_;
};

}  // namespace

Result scan_model(const ScanRequest& request) {
  const auto start = std::chrono::steady_clock::now();
  ModelPools model =
      read_model({request.model, request.input_shapes, installed("lib/poolcheck-onnx-shapes")});
  Result result{
      .run = {.suite = "scan", .poolcheck_version = std::string(version()), .cpu = this_cpu()},
      .notes = std::move(model.notes)};
  Assessor assessor(request.to);
  for (const PoolNode& node : model.pools) {
    result.layers.push_back({request.model.string(), node, version_title(node)});
    assessor.complete(result.layers.back());
  }
  result.run.seconds = Seconds(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace poolcheck
