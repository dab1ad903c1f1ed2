#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/generators/selection.hpp"
#include "poolcheck/generators/sweep/box.hpp"

namespace poolcheck {

struct SweepRequest {
  Selection selection;
  Box box;
  std::uint64_t seed = 1;
  /// Each gets every geometry that it declares. None is like one that declares nothing.
  std::vector<Capabilities> targets;
  /// Fewer than the box holds are spread evenly over it.
  std::optional<std::int64_t> most_cases;
  /// Whether each geometry gets each index numbering at each position. If not, they take turns.
  bool all_numberings = false;
  /// How many threads ask the reference about the geometries. The cases do not depend on it.
  std::int64_t jobs = 1;
};

/// What a box holds. Each count is of combinations of geometry, mode, rank and axis position.
struct SweepCensus {
  std::int64_t valid = 0;
  std::int64_t invalid = 0;
  std::int64_t undeclared = 0;  ///< Left out for their sizes or modes.
  /// Those with a valid case, in the order of the selection.
  std::vector<Subject> subjects;
  /// The attributes whose values were crossed with the geometries, and "indices".
  std::set<std::string> modes;
  /// Those whose values took turns.
  std::set<std::string> rotated;
  /// Whether some operator was swept once for each of several declarations.
  bool has_repeats = false;
};

/// Every one-axis geometry in a box, as cases: all the valid ones, and a sample of the invalid
/// ones that is at most 1% of the whole. Each is a function of the request and its number alone.
class Sweep {
 public:
  /// Asks the reference about each geometry. Throws InputError if no case is valid and declared.
  explicit Sweep(SweepRequest request);
  Sweep(Sweep&&) noexcept;
  Sweep& operator=(Sweep&&) noexcept;
  ~Sweep();

  const SweepRequest& request() const { return request_; }
  const SweepCensus& census() const { return census_; }

  std::int64_t size() const { return valid_cases_ + invalid_cases_; }
  std::int64_t valid_cases() const { return valid_cases_; }
  std::int64_t invalid_cases() const { return invalid_cases_; }

  /// Safe to call from several threads.
  Case at(std::int64_t number) const;

 private:
  struct Scope;
  struct Slice;
  struct Block;

  /// The valid or the invalid cases of all blocks, numbered in a row.
  struct Population {
    std::vector<Block> blocks;
    std::int64_t size = 0;
  };

  std::vector<Scope> scopes_of(const Subject& subject) const;
  void add_slices(const Scope& scope);
  void sort_geometries();
  void add_blocks(const Slice& slice);
  void add_block(Block block);
  Case sample(const Population& population, std::int64_t number, std::int64_t count) const;

  SweepRequest request_;
  SweepCensus census_;
  std::vector<std::unique_ptr<Scope>> scopes_;
  std::vector<std::unique_ptr<Slice>> slices_;
  Population valid_;
  Population invalid_;
  std::int64_t valid_cases_ = 0;
  std::int64_t invalid_cases_ = 0;
};

}  // namespace poolcheck
