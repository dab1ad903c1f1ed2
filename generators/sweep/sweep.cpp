#include "poolcheck/generators/sweep/sweep.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <iterator>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/generators/sweep/frame.hpp"
#include "poolcheck/generators/sweep/markers.hpp"
#include "poolcheck/generators/sweep/modes.hpp"
#include "poolcheck/reference/expectation.hpp"

namespace poolcheck {
namespace {

/// Every so many cases, one is invalid, while they last.
constexpr std::int64_t kInvalidSpacing = 100;

/// The conditions of `support` that a geometry decides.
Support sizes_of(const Support& support) {
  return {.input = support.input,
          .output = support.output,
          .kernel = support.kernel,
          .stride = support.stride,
          .dilation = support.dilation,
          .pad = support.pad};
}

/// For an invalid case, which has no plan to hold to them.
bool states_sizes_within(const Support& support, const Axis& axis) {
  return support.input.contains(axis.input) && support.kernel.contains(axis.kernel) &&
         support.stride.contains(axis.stride) && support.dilation.contains(axis.dilation) &&
         support.pad.contains(axis.pad_begin) && support.pad.contains(axis.pad_end);
}

}  // namespace

/// One operator version as one entry of a declaration supports it.
struct Sweep::Scope {
  Subject subject;  ///< With the types that are supported too.
  Support support;
  bool takes_channels_last = false;
  bool takes_invalid_cases = false;
};

/// The geometries of one scope in one window mode. Rank, position and result mode do not change
/// which of them are valid, so the reference is asked only once.
struct Sweep::Slice {
  const Scope* scope;
  const sweep::Dialect* dialect;
  sweep::WindowMode mode;
  sweep::Geometries geometries;
  Box::Range ranks;
  Attributes rotating;
  Reduction reduction = Reduction::maximum;
  std::vector<std::int32_t> valid;
  std::vector<std::int32_t> invalid;

  /// All but the input. `turn` picks among the values that rotate.
  Case spell(const sweep::Frame& frame, const sweep::ResultMode& result, std::uint64_t turn) const {
    const Subject& subject = scope->subject;
    Case question{subject.opset, subject.version->op, mode.attributes, result.indices};
    question.attributes.insert(result.attributes.begin(), result.attributes.end());
    for (const auto& [name, values] : rotating)
      question.attributes[name] = Attribute::scalar(values.items[turn % values.items.size()]);
    dialect->spell(*subject.version, mode.padding, frame.axes, question.attributes);
    return question;
  }

  Case probe(std::int64_t geometry, std::int64_t rank, const sweep::ResultMode& result) const {
    const sweep::Frame frame = geometries.frame(geometries.at(geometry), rank, 0, 1);
    Case question = spell(frame, result, 0);
    question.input = Tensor(scope->subject.types.front(), frame.shape());
    return question;
  }

  void sort_geometries() {
    const Support sizes = sizes_of(scope->support);
    for (std::int32_t geometry = 0; geometry < geometries.count(); ++geometry) {
      const Case question = probe(geometry, ranks.first, {});
      Expectation expectation(question);
      if (expectation.lowering().violation) {
        if (states_sizes_within(sizes, geometries.at(geometry))) invalid.push_back(geometry);
      } else if (sizes.includes(expectation)) {
        valid.push_back(geometry);
        reduction = expectation.lowering().plan().reduction;
      }
    }
  }

  /// Conditions on other attributes, and on situations, are left to the runner.
  bool is_declared(std::int64_t rank, const sweep::ResultMode& result) const {
    if (mode.layout == Layout::channels_last && !scope->takes_channels_last) return false;
    const Support& support = scope->support;
    Support modes{.indices = support.indices, .spatial_rank = support.spatial_rank};
    for (const auto& [name, values] : support.attributes) {
      if (mode.attributes.contains(name) || result.attributes.contains(name))
        modes.attributes[name] = values;
    }
    const Case question = probe(valid.empty() ? 0 : valid.front(), rank, result);
    Expectation expectation(question);
    return modes.includes(expectation);
  }
};

/// The geometries of a slice at one axis position, in one result mode or in several by turns.
struct Sweep::Block {
  std::int64_t rank = 1;
  std::size_t position = 0;
  std::vector<sweep::ResultMode> results;
  std::int64_t turn = 0;  ///< Its place among the blocks of its slice.
  const Slice* slice = nullptr;
  const std::vector<std::int32_t>* geometries = nullptr;
  std::int64_t first = 0;  ///< In its population.
};

Sweep::Sweep(SweepRequest request) : request_(std::move(request)) {
  if (request_.targets.empty()) request_.targets.emplace_back();
  for (const Subject& subject : request_.selection.subjects()) {
    for (Scope& scope : scopes_of(subject))
      add_slices(*scopes_.emplace_back(std::make_unique<Scope>(std::move(scope))));
  }
  sort_geometries();
  const Scope* last = nullptr;  // With a valid case.
  for (const auto& slice : slices_) {
    const std::int64_t valid_before = census_.valid;
    add_blocks(*slice);
    if (census_.valid == valid_before || slice->scope == last) continue;
    const Subject& subject = slice->scope->subject;
    if (last != nullptr && last->subject.version == subject.version &&
        last->subject.opset == subject.opset) {
      census_.has_repeats = true;
    } else {
      census_.subjects.push_back(subject);
    }
    last = slice->scope;
  }
  if (census_.valid == 0) {
    throw InputError("the box " + to_string(request_.box) +
                     " holds no valid case of a selected operator that a target declares");
  }
  const std::int64_t whole =
      valid_.size + std::min(invalid_.size, valid_.size / (kInvalidSpacing - 1));
  const std::int64_t cases = std::min(whole, request_.most_cases.value_or(whole));
  // Invalid cases never take the place of valid ones that would complete the box.
  invalid_cases_ =
      cases >= valid_.size ? cases - valid_.size : std::min(invalid_.size, cases / kInvalidSpacing);
  valid_cases_ = cases - invalid_cases_;
}

Sweep::Sweep(Sweep&&) noexcept = default;
Sweep& Sweep::operator=(Sweep&&) noexcept = default;
Sweep::~Sweep() = default;

std::vector<Sweep::Scope> Sweep::scopes_of(const Subject& subject) const {
  std::vector<Scope> scopes;
  for (const Capabilities& target : request_.targets) {
    for (Support support : target.supports) {
      if (!support.includes(subject.opset, subject.version->op)) continue;
      Subject narrowed = subject;
      std::erase_if(narrowed.types, [&](ElementType type) {
        return !support.types.empty() && std::ranges::count(support.types, type) == 0;
      });
      if (narrowed.types.empty()) continue;
      // Entries that say the same of this operator share their cases.
      support.opsets.clear();
      support.ops.clear();
      support.types = narrowed.types;
      auto scope = std::ranges::find(scopes, support, &Scope::support);
      if (scope == scopes.end()) scope = scopes.insert(scope, {narrowed, support});
      if (target.layouts != std::vector{Layout::planar}) scope->takes_channels_last = true;
      if (target.takes_invalid_cases) scope->takes_invalid_cases = true;
    }
  }
  return scopes;
}

void Sweep::add_slices(const Scope& scope) {
  const OperatorVersion& version = *scope.subject.version;
  const sweep::Dialect& dialect = sweep::dialect_of(scope.subject.opset.family);
  const Box::Range ranks{std::max(dialect.ranks(version).first, request_.box.rank.first),
                         std::min(dialect.ranks(version).last, request_.box.rank.last)};
  if (ranks.size() == 0) return;
  Attributes rotating;
  for (const auto& [name, values] : dialect.rotating) {
    if (!version.has(name)) continue;
    const auto declared = scope.support.attributes.find(name);
    rotating[name] = declared == scope.support.attributes.end() ? values : declared->second;
  }
  for (const sweep::WindowMode& mode : dialect.window_modes(version)) {
    const sweep::Geometries geometries(request_.box, dialect, version, mode, scope.support);
    if (geometries.count() == 0) continue;
    slices_.push_back(
        std::make_unique<Slice>(Slice{&scope, &dialect, mode, geometries, ranks, rotating}));
  }
}

void Sweep::sort_geometries() {
  std::atomic<std::size_t> next = 0;
  const auto job = [&] {
    for (std::size_t number = next++; number < slices_.size(); number = next++)
      slices_[number]->sort_geometries();
  };
  std::vector<std::future<void>> others;
  for (std::int64_t started = 1; started < std::min(request_.jobs, std::ssize(slices_)); ++started)
    others.push_back(std::async(std::launch::async, job));
  job();
  for (std::future<void>& other : others) other.get();
}

void Sweep::add_blocks(const Slice& slice) {
  const auto is_shared = [&](const sweep::ResultMode& result) {
    return result.indices && !request_.all_numberings;
  };
  std::int64_t turn = 0;
  for (std::int64_t rank = slice.ranks.first; rank <= slice.ranks.last; ++rank) {
    std::vector<std::vector<sweep::ResultMode>> groups;
    for (const auto& result : slice.dialect->result_modes(*slice.scope->subject.version, rank)) {
      if (groups.empty() || !is_shared(groups.back().front()) || !is_shared(result))
        groups.emplace_back();
      groups.back().push_back(result);
    }
    for (std::vector<sweep::ResultMode>& results : groups) {
      std::erase_if(results, [&](const auto& result) { return !slice.is_declared(rank, result); });
      if (results.empty()) {
        census_.undeclared += rank * slice.geometries.count();
        continue;
      }
      for (std::size_t position = 0; std::cmp_less(position, rank); ++position)
        add_block({rank, position, results, turn++, &slice});
    }
  }
}

void Sweep::add_block(Block block) {
  const Slice& slice = *block.slice;
  const auto add_to = [&](Population& population, const std::vector<std::int32_t>& geometries) {
    if (geometries.empty()) return;
    block.geometries = &geometries;
    block.first = population.size;
    population.blocks.push_back(block);
    population.size += std::ssize(geometries);
  };
  add_to(valid_, slice.valid);
  if (slice.scope->takes_invalid_cases) add_to(invalid_, slice.invalid);
  census_.valid += std::ssize(slice.valid);
  census_.invalid += std::ssize(slice.invalid);
  census_.undeclared +=
      slice.geometries.count() - std::ssize(slice.valid) - std::ssize(slice.invalid);

  const auto add_names = [](std::set<std::string>& names, const Attributes& attributes) {
    for (const auto& attribute : attributes) names.insert(attribute.first);
  };
  const sweep::ResultMode& result = block.results.front();
  add_names(census_.modes, slice.mode.attributes);
  add_names(block.results.size() == 1 ? census_.modes : census_.rotated, result.attributes);
  add_names(census_.rotated, slice.rotating);
  if (result.indices) census_.modes.insert("indices");
}

Case Sweep::at(std::int64_t number) const {
  const std::int64_t round = number / kInvalidSpacing;
  if (round < invalid_cases_ && (number + 1) % kInvalidSpacing == 0)
    return sample(invalid_, round, invalid_cases_);
  return sample(valid_, number - std::min(round, invalid_cases_), valid_cases_);
}

/// One case from part `number` of the population's `count` equal parts.
Case Sweep::sample(const Population& population, std::int64_t number, std::int64_t count) const {
  const auto start_of = [&](std::int64_t part) {
    __extension__ using Product = __int128;
    return static_cast<std::int64_t>(Product{part} * population.size / count);
  };
  std::int64_t place = start_of(number);
  const auto part_size = static_cast<std::uint64_t>(start_of(number + 1) - place);
  place += static_cast<std::int64_t>(sweep::noise_of(~request_.seed, number) % part_size);

  const Block& block =
      *std::prev(std::ranges::upper_bound(population.blocks, place, {}, &Block::first));
  const Slice& slice = *block.slice;
  const std::int64_t ordinal = place - block.first;
  const std::uint64_t noise = sweep::noise_of(sweep::noise_of(request_.seed, 0), place);
  const sweep::Frame frame = slice.geometries.frame(
      slice.geometries.at((*block.geometries)[ordinal]), block.rank, block.position, noise);

  // From block to block, one geometry goes through all the types.
  const std::vector<ElementType>& types = slice.scope->subject.types;
  const std::uint64_t turn = request_.seed + static_cast<std::uint64_t>(ordinal + block.turn);
  // Out of step with the types, so that each numbering meets each of them.
  const std::size_t result =
      (sweep::noise_of(request_.seed, ordinal) + block.rank + block.position) %
      block.results.size();
  Case question = slice.spell(frame, block.results[result], turn / types.size());
  question.input =
      sweep::marked_input(frame, types[turn % types.size()], slice.reduction, noise >> 8U);
  return question;
}

}  // namespace poolcheck
