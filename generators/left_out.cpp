#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "poolcheck/generators/schedule.hpp"
#include "poolcheck/generators/source.hpp"

namespace poolcheck {
namespace {

using Names = std::vector<std::string>;

void add_once(Names& names, std::string name) {
  if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
}

std::string sizes_text(const Sizes& sizes) {
  if (!sizes.values.empty()) return fmt::format("{}", fmt::join(sizes.values, " or "));
  if (sizes.most == Sizes().most) return fmt::format("from {}", sizes.least);
  return sizes.least == 0 ? fmt::format("up to {}", sizes.most)
                          : fmt::format("{} to {}", sizes.least, sizes.most);
}

std::string setting_text(const Scalar& value) {
  return std::visit(
      []<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return std::string("null");
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

/// Its conditions on sizes, attributes and situations.
Names limits_of(const Support& support) {
  Names limits;
  for (const auto& [key, sizes] : kSizesOfSupport) {
    if (support.*sizes == Sizes()) continue;
    std::string words = key;
    std::ranges::replace(words, '_', ' ');
    limits.push_back(fmt::format("{} {}", words, sizes_text(support.*sizes)));
  }
  for (const auto& [name, allowed] : support.attributes) {
    Names values;
    for (const Scalar& value : allowed.items) values.push_back(setting_text(value));
    limits.push_back(fmt::format("{} {}", name, fmt::join(values, " or ")));
  }
  if (support.indices) limits.emplace_back(*support.indices ? "indices" : "no indices");
  for (const Situation* situation : support.without)
    limits.push_back(fmt::format("no {}", situation->name));
  return limits;
}

/// What a target leaves out of the selected operators of one family.
struct Gaps {
  bool has_any = false;
  /// For each operator, the versions left out, and whether any is not.
  std::map<std::string, std::pair<Names, bool>> operators;
  std::set<ElementType> tested;
  std::map<ElementType, Names> lacking_in;
};

void note_subject(Gaps& gaps, const Subject& subject, const std::set<ElementType>& types) {
  auto& [versions, has_any] = gaps.operators[subject.version->op];
  if (types.empty()) return add_once(versions, subject.version->title());
  gaps.has_any = has_any = true;
  for (const ElementType type : subject.types) {
    if (types.contains(type)) {
      gaps.tested.insert(type);
    } else {
      add_once(gaps.lacking_in[type], subject.version->op);
    }
  }
}

void describe_gaps(Names& sentences, const std::string& family, const Gaps& gaps) {
  Names operators;
  for (const auto& [op, state] : gaps.operators) {
    const auto& [versions, has_any] = state;
    for (const std::string& title : has_any ? versions : Names{op}) operators.push_back(title);
  }
  if (!operators.empty())
    sentences.push_back(fmt::format("{}: no {}.", family, fmt::join(operators, ", ")));
  Names types;
  for (const auto& [type, ops] : gaps.lacking_in) {
    types.push_back(gaps.tested.contains(type)
                        ? fmt::format("{} in some of {}", name(type), fmt::join(ops, " and "))
                        : std::string(name(type)));
  }
  if (!types.empty())
    sentences.push_back(fmt::format("{}: no {}.", family, fmt::join(types, ", ")));
}

}  // namespace

std::vector<std::string> left_out(const Selection& selection, const Capabilities& target) {
  std::map<std::string, Gaps> families;
  // The operators that each entry has cases of.
  std::vector<Names> covered(target.supports.size());
  for (const Subject& subject : selection.subjects()) {
    std::set<ElementType> types;
    for (std::size_t entry = 0; entry < target.supports.size(); ++entry) {
      const Capabilities alone{.supports = {target.supports[entry]}, .layouts = target.layouts};
      for (const Source& source : Source::all_of(subject, selection, alone)) {
        types.insert(source.subject().types.begin(), source.subject().types.end());
        add_once(covered[entry], subject.version->op);
      }
    }
    note_subject(families[subject.opset.family], subject, types);
  }

  Names sentences;
  Names absent;
  for (const auto& [family, gaps] : families) {
    if (gaps.has_any) {
      describe_gaps(sentences, family, gaps);
    } else {
      absent.push_back(family);
    }
  }
  if (!absent.empty())
    sentences.insert(sentences.begin(), fmt::format("No operator of {}.", fmt::join(absent, ", ")));
  for (std::size_t entry = 0; entry < target.supports.size(); ++entry) {
    const Names limits = limits_of(target.supports[entry]);
    if (limits.empty() || covered[entry].empty()) continue;
    add_once(sentences, target.supports.size() == 1
                            ? fmt::format("Only with {}.", fmt::join(limits, ", "))
                            : fmt::format("{}: with {}.", fmt::join(covered[entry], ", "),
                                          fmt::join(limits, ", ")));
  }
  if (!target.takes_invalid_cases) sentences.emplace_back("No invalid cases.");
  return sentences;
}

}  // namespace poolcheck
