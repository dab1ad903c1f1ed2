#include "poolcheck/suites/compare/facts.hpp"

#include <algorithm>
#include <cmath>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/translation/runs.hpp"

namespace poolcheck::translation {
namespace {

/// Has its pads, and as many windows as the plain formula gives under the look's rounding.
using AxisTest = bool (*)(const Axis&);

struct Fact {
  const char* holds;
  const char* fails;  ///< Null if that would tell a reader nothing.
  bool (*of_look)(const Look&) = nullptr;
  AxisTest of_some_axis = nullptr;
};

bool is_same_padded(const Look& look) {
  return look.padding == PaddingMode::same_upper || look.padding == PaddingMode::same_lower;
}

std::int64_t plane_size(const Look& look) {
  std::int64_t size = 1;
  for (const Axis& axis : look.axes) size *= axis.input;
  return size;
}

bool some_run(const Axis& axis, bool (*test)(const Run&)) {
  for (std::int64_t window = 0; window < axis.output; ++window) {
    if (test(run_at(axis, window))) return true;
  }
  return false;
}

/// The first so many facts are switches that a reader looks for in a model, so a condition names
/// those that are on even if its other statements imply them.
constexpr std::size_t kSwitches = 5;

/// Where two facts serve equally well, the earlier is taken.
const std::vector<Fact>& all_facts() {
  using L = const Look&;
  using A = const Axis&;
  static const std::vector<Fact> kFacts{
      {"the size is rounded up", "the size is rounded down",
       [](L look) { return look.rounds != Look::Rounds::floor; }},
      {"the padding is VALID", "the padding is not VALID",
       [](L look) { return look.padding == PaddingMode::valid; }},
      {"the padding is SAME", "the padding is not SAME", is_same_padded},
      {"padding counts in the divisor", "padding is left out of the divisor",
       [](L look) { return look.counts_padding; }},
      {"indices are asked for", "indices are not asked for", [](L look) { return look.indices; }},
      {"rounding_type is ceil_torch", "rounding_type is not ceil_torch",
       [](L look) { return look.rounds == Look::Rounds::ceil_torch; }},
      {"the pads are explicit", "the pads are automatic",
       [](L look) { return look.padding == PaddingMode::given; }},
      {"indices are column-major", nullptr, [](L look) { return look.column_major; }},
      {"N or C is above 1", nullptr,
       [](L look) { return element_count(look.shape) > plane_size(look); }},
      {"N is 0", "N is not 0", [](L look) { return look.shape.front() == 0; }},
      {"C is 0", nullptr, [](L look) { return look.shape[1] == 0; }},
      {"a spatial axis is empty", nullptr, [](L look) { return plane_size(look) == 0; }},
      {"N or C is 0", nullptr, [](L look) { return look.shape[0] * look.shape[1] == 0; }},
      {"the input is empty", nullptr, [](L look) { return element_count(look.shape) == 0; }},
      {"a plane has several elements", nullptr, [](L look) { return plane_size(look) > 1; }},
      {"there is one spatial axis", nullptr, [](L look) { return look.axes.size() == 1; }},
      {"there are two spatial axes", "there are not two spatial axes",
       [](L look) { return look.axes.size() == 2; }},
      {"there are three spatial axes", nullptr, [](L look) { return look.axes.size() == 3; }},
      {"there are more than three spatial axes", nullptr,
       [](L look) { return look.axes.size() > 3; }},
      {"p is even", "p is not even", [](L look) { return std::fmod(look.p, 2) == 0; }},
      {"p is whole", "p is not whole", [](L look) { return std::fmod(look.p, 1) == 0; }},
      {"p is positive and finite", "p is negative or infinite",
       [](L look) { return look.p > 0 && std::isfinite(look.p); }},
      {"p is negative", nullptr, [](L look) { return look.p < 0; }},
      {"p is infinite", nullptr, [](L look) { return std::isinf(look.p); }},
      {"a window starts at or past the end of the input",
       "every window starts before the end of the input", nullptr,
       [](A axis) { return late_windows(axis) > 0; }},
      {"several windows start at or past the end of the input", nullptr, nullptr,
       [](A axis) { return late_windows(axis) > 1; }},
      {"the last window overhangs the padded input", nullptr, nullptr,
       [](A axis) { return has_overhang(axis); }},
      {"a window that starts before the end of the input overhangs the padded input", nullptr,
       nullptr,
       [](A axis) {
         Axis timely = axis;
         timely.output -= late_windows(axis);
         return has_overhang(timely);
       }},
      {"some axis has a pad", "no axis has a pad", nullptr,
       [](A axis) { return axis.pad_begin + axis.pad_end > 0; }},
      {"a window is longer than the padded input", "the windows fit the padded input", nullptr,
       [](A axis) { return room(axis) < 0; }},
      {"the kernel is longer than the input", nullptr, nullptr,
       [](A axis) { return axis.kernel > axis.input; }},
      {"the size formula gives 0", nullptr, nullptr, [](A axis) { return axis.output == 0; }},
      {"the size formula gives less than 0", nullptr, nullptr,
       [](A axis) { return axis.output < 0; }},
      {"the size formula gives less than 1", nullptr, nullptr,
       [](A axis) { return axis.output < 1; }},
      {"a pad exceeds half the kernel", nullptr, nullptr,
       [](A axis) { return std::max(axis.pad_begin, axis.pad_end) > axis.kernel / 2; }},
      {"a pad is as long as the window", nullptr, nullptr,
       [](A axis) { return std::max(axis.pad_begin, axis.pad_end) >= extent(axis); }},
      {"a pad exceeds 50", nullptr, nullptr,
       [](A axis) { return std::max(axis.pad_begin, axis.pad_end) > 50; }},
      {"the windows of SAME leave input over", nullptr, nullptr,
       [](A axis) { return same_padding(axis) < 0; }},
      {"a kernel above 1 has room to move", nullptr, nullptr,
       [](A axis) { return axis.kernel > 1 && room(axis) > 0; }},
      {"the kernel is above 1", nullptr, nullptr, [](A axis) { return axis.kernel > 1; }},
      {"a window holds several elements", nullptr, nullptr,
       [](A axis) { return some_run(axis, [](const Run& run) { return run.real > 1; }); }},
      {"a window has a tap on padding", nullptr, nullptr,
       [](A axis) { return some_run(axis, [](const Run& run) { return run.padded > run.real; }); }},
      {"a window holds no element", nullptr, nullptr,
       [](A axis) { return some_run(axis, [](const Run& run) { return run.real == 0; }); }}};
  return kFacts;
}

std::vector<Axis> plain_axes(const Look& look) {
  std::vector<Axis> axes = look.axes;
  for (Axis& axis : axes) {
    if (look.kind == Look::Kind::adaptive) {
      axis.adaptive = axis.input > 0;
    } else if (look.kind == Look::Kind::global) {
      axis.kernel = std::max<std::int64_t>(axis.input, 1);
    } else if (is_same_padded(look)) {
      pad_to_same(axis, look.padding == PaddingMode::same_upper ? OddPad::end : OddPad::begin);
    } else {
      axis.output =
          window_count(axis, look.rounds == Look::Rounds::floor ? Rounding::down : Rounding::up);
    }
  }
  return axes;
}

struct Statement {
  std::size_t fact = 0;
  bool holds = true;

  bool is_true_of(Facts facts) const { return ((facts >> fact) & 1U) == (holds ? 1U : 0U); }
  const char* words() const { return holds ? all_facts()[fact].holds : all_facts()[fact].fails; }
};

std::ptrdiff_t count_admitted(const std::vector<Statement>& statements,
                              const std::vector<Facts>& layers) {
  return std::ranges::count_if(layers, [&](Facts facts) {
    return std::ranges::all_of(statements,
                               [&](const Statement& one) { return one.is_true_of(facts); });
  });
}

}  // namespace

Facts facts_of(const Look& look) {
  const std::vector<Axis> axes = plain_axes(look);
  Facts facts = 0;
  Facts bit = 1;
  for (const Fact& fact : all_facts()) {
    if (fact.of_look != nullptr ? fact.of_look(look) : std::ranges::any_of(axes, fact.of_some_axis))
      facts |= bit;
    bit <<= 1U;
  }
  return facts;
}

Description describe(const std::vector<Facts>& members, const std::vector<Facts>& others) {
  std::vector<Statement> shared;
  for (std::size_t fact = 0; fact < all_facts().size(); ++fact) {
    for (const Statement statement : {Statement{fact, true}, Statement{fact, false}}) {
      if (statement.words() != nullptr &&
          count_admitted({statement}, members) == std::ssize(members))
        shared.push_back(statement);
    }
  }
  // Takes whichever statement rules out most, until no other could help.
  const std::ptrdiff_t fewest = count_admitted(shared, others);
  std::vector<Statement> chosen;
  for (const Statement& statement : shared) {
    if (statement.fact < kSwitches && statement.holds) chosen.push_back(statement);
  }
  const std::size_t switches = chosen.size();
  while (count_admitted(chosen, others) > fewest) {
    chosen.push_back(std::ranges::min(shared, {}, [&](const Statement& next) {
      std::vector<Statement> with = chosen;
      with.push_back(next);
      return count_admitted(with, others);
    }));
  }
  for (std::size_t i = chosen.size(); i-- > switches;) {
    std::vector<Statement> without = chosen;
    without.erase(without.begin() + static_cast<std::ptrdiff_t>(i));
    if (count_admitted(without, others) == fewest) chosen = without;
  }
  std::ranges::sort(chosen, {}, &Statement::fact);
  Description description{.is_exact = fewest == 0};
  for (const Statement& statement : chosen) description.statements.emplace_back(statement.words());
  return description;
}

}  // namespace poolcheck::translation
