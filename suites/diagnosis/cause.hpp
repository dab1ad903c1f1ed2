#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "poolcheck/generators/modes.hpp"
#include "poolcheck/reference/expectation.hpp"

namespace poolcheck {

struct Cause;

/// What a wrong implementation makes of a case before it reads an element.
struct Meaning {
  const Case* question;  ///< As it was asked.
  Plan plan;
  Modes modes;
  // How it reduces, where that differs from the plan.
  Reduction reduction;
  ElementType working_type;
  Accumulation accumulation;
  bool transposes_indices = false;
  /// Those that its causes have taken, and must keep to in the windows.
  std::vector<std::pair<const Cause*, int>> variants;
};

/// The taps of one window along one axis, padding included.
struct Span {
  std::int64_t first = 0;
  std::int64_t count = 1;
  std::int64_t step = 1;

  std::int64_t taps_before(std::int64_t position) const;
};

struct SeenTap {
  /// A tap has the latest of these that it has on any axis.
  enum class Place { input, padding, overhang };
  /// As an index: the implementation may report any for this tap.
  static constexpr std::int64_t kAnyIndex = INT64_MIN;

  Number value = 0;
  std::int64_t index = kAnyIndex;
  Place place = Place::input;
  bool is_read = true;
};

/// One window as a wrong implementation sees it.
struct SeenWindow {
  const Case& question;
  const Plan& plan;
  std::int64_t batch = 0;
  std::int64_t channel = 0;
  std::vector<Span> spans;
  /// All that the spans give, in row-major order, then any that a cause has added.
  std::vector<SeenTap> taps;
  std::int64_t divisor = 1;
  /// The maximum may come out as any tap that is read.
  bool picks_any_tap = false;

  /// Calls `visit` with each tap of the spans and its spatial position.
  void for_each_tap(const std::function<void(SeenTap&, const Shape&)>& visit);
  /// Of a spatial position in this plane. It lies in another row or plane if the position does.
  std::int64_t offset_of(const Shape& position) const;
  std::int64_t count(SeenTap::Place place) const;
  /// The factor of one axis in a divisor that is not fixed.
  std::int64_t counted_taps(std::size_t axis) const;
};

/// A named wrong behaviour. Its hooks run in the order declared, each with the variant's number.
struct Cause {
  enum class Scope { any, maximum, indices, sums, average, lp };

  std::string name;
  std::string sentence;  ///< Follows the name of a target: "pads a maximum with zeros".
  Scope scope = Scope::any;
  /// What a case must have for it to matter. It only saves the search the trouble of finding out.
  enum class Needs {
    nothing,
    border,
    dilation,
    adaptive,
    nan,
    tiny,
    floats,
    floats_16,
    wide_type,
    integers
  };
  Needs needs = Needs::nothing;
  /// The forms that the mistake takes. One of them must reproduce the whole of an answer.
  int variants = 1;
  /// It widens the error bound and predicts no one answer, so any small fault fits it.
  bool is_only_a_bound = false;
  int edition = 1;  ///< That of the catalogue in which it came.
  /// By edition, the variants that it had until then. New ones go last.
  std::map<int, int> fewer_variants;

  /// Changes the attributes. The plan is what they meant before.
  void (*respell)(Case&, const Plan&, int) = nullptr;
  void (*replan)(Meaning&, int) = nullptr;
  /// Moves the window with the given number along an axis.
  void (*respan)(Span&, const Axis&, std::int64_t, int) = nullptr;
  void (*read)(SeenWindow&, int) = nullptr;
  void (*write)(Reduced&, const SeenWindow&, int) = nullptr;
  /// For one that gives only a few wrong values: whether this is one. It saves trying each variant.
  bool (*gives)(Number, ElementType) = nullptr;

  // A cause of refusals or crashes predicts no answer. It has a trigger instead of hooks.
  // One that is observed has neither: a Breakdown names it.
  enum class Symptom { wrong_answer, refusal, breakdown, observed };
  Symptom symptom = Symptom::wrong_answer;
  /// Whether a valid case has it. Null for the cause that is about invalid cases.
  bool (*trigger)(const Case&, const Plan&) = nullptr;
  /// Takes the trigger out of a case, changing as little as it can. Each variant must cure it.
  void (*remedy)(Case&, const Plan&, int) = nullptr;

  bool concerns(const Plan& plan) const;
  bool sees_windows() const { return respan != nullptr || read != nullptr || write != nullptr; }
};

/// Goes up with each release that would give a failure another cause or id. A baseline keeps
/// diagnosis to the edition that it was written under.
inline constexpr int kNewestEdition = 2;

/// The catalogue. Of two causes that no case tells apart, the earlier is named.
const std::vector<Cause>& causes(int edition = kNewestEdition);

/// Throws an InputError with the nearest name.
const Cause& cause_named(std::string_view name, int edition = kNewestEdition);

/// Causes that together reproduce an answer, in the order of the catalogue.
using Explanation = std::vector<const Cause*>;

/// Variants, by their causes and numbers.
using Variants = std::vector<std::pair<const Cause*, int>>;

/// The causes of both.
Explanation together(const Explanation& left, const Explanation& right);

}  // namespace poolcheck
