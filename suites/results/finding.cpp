#include "poolcheck/suites/finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/targets/registry.hpp"

namespace poolcheck {
namespace {

/// FNV-1a, which is the same everywhere, as std::hash is not.
std::string id_of(const std::string& text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return fmt::format("{:012x}", hash >> 16U);
}

}  // namespace

FailureKind kind_named(const std::string& name) {
  const auto* const found = std::ranges::find(kFailureKindNames, name);
  if (found == kFailureKindNames.end()) {
    throw InputError(
        unknown_name("kind", name, {kFailureKindNames.begin(), kFailureKindNames.end()}));
  }
  return static_cast<FailureKind>(found - kFailureKindNames.begin());
}

bool Finding::has_id(std::string_view other) const {
  return id == other || std::ranges::count(parts, other) > 0;
}

bool Finding::shares_id_with(const Finding& other) const {
  return has_id(other.id) ||
         std::ranges::any_of(other.parts, [&](const std::string& part) { return has_id(part); });
}

std::string finding_id(const std::string& target, const std::string& family,
                       const std::string& cause) {
  return id_of(fmt::format("{}\n{}\n{}", identity_of(target), family, cause));
}

std::string finding_id(const std::string& target, const std::string& family, const std::string& op,
                       FailureKind kind, const std::string& rule) {
  return id_of(
      fmt::format("{}\n{}\n{}\n{}\n{}", identity_of(target), family, op, name(kind), rule));
}

bool is_finding_id(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void sort_findings(std::vector<Finding>& findings) {
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tuple(finding.accepted(), finding.shrunk.opset, finding.shrunk.op, finding.id,
                      finding.target);
  });
}

}  // namespace poolcheck
