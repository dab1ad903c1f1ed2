#pragma once

#include <set>
#include <string>
#include <variant>

#include "poolcheck/optimized/planning/tiling.hpp"

namespace poolcheck::optimized {

/// The ways through the kernels that some plans take, by name.
class Ways {
 public:
  void add(const Plan& plan, const Settings& settings, int threads) {
    const Planes planes(plan);
    if (planes.count * planes.outputs * planes.width == 0) return;
    const Tiling tiling(plan, CacheSizes(settings), threads);
    note(tiling.is_large(), "fetching ahead");
    note(tiling.threads() > 1, "threads");
    note(tiling.planes_per_tile() > 1, "several planes in a tile");
    const Arithmetic& arithmetic = tiling.arithmetic();
    note(!is_float(plan.type) && arithmetic.lane == ElementType::f32, "integers in f32");
    note(!is_float(plan.type) && arithmetic.lane == ElementType::f64, "integers in f64");
    note(arithmetic.operation == Arithmetic::Operation::wide_sum, "128-bit sums");
    note(traits(arithmetic.lane).bytes == 1, "byte lanes");
    for (const Route& route : tiling.routes()) {
      const bool is_block = route.width < planes.width;
      note(route.outputs < planes.outputs, "bands");
      note(is_block && route.writes_output, "blocks written in place");
      note(is_block && !route.writes_output, "blocks written afterwards");
      note(route.reads_elements && arithmetic.lane != arithmetic.element,
           "conversion in registers");
      note(route.reads_elements && arithmetic.sums_squares(), "squares in registers");
      note(route.division && !route.division->columns.empty(), "division afterwards by column");
      for (const Pass& pass : route.passes) {
        std::visit([this](const auto& table) { add(table); }, pass.table);
      }
    }
  }

  std::set<std::string> missed() const {
    std::set<std::string> names = known_;
    for (const std::string& name : taken_) names.erase(name);
    for (const char* kernel : {"columns", "scan", "slide", "stencil", "ribbon", "fold", "across"}) {
      if (!taken_.contains(kernel)) names.insert(kernel);
    }
    return names;
  }

 private:
  void note(bool is_taken, const char* name) {
    known_.insert(name);
    if (is_taken) taken_.insert(name);
  }

  void add(const Columns& columns) {
    note(true, "columns");
    note(!columns.finishing.column_divisors.empty(), "column divisors");
    for (const Stacks::Stack& stack : columns.outer.stacks) {
      note(stack.shared_rows > 0, "pairs of rows");
      for (const Columns::Span& span : columns.spans) {
        note(stack.shared_rows > 0 && span.taps > 2 && span.length >= 2 * columns.tap_step &&
                 columns.tap_step >= 2 * kMostLanes,
             "two by two windows");
        note(span.repeats > 4 && span.length == kMostLanes / 2, "half vectors");
      }
    }
    for (const Columns::Span& span : columns.spans) {
      const bool is_long = span.taps > Columns::kMostTapsAtOnce;
      note(is_long && span.length < kMostLanes, "long windows of narrow spans");
      note(is_long && span.length >= 4 * kMostLanes, "long windows of wide spans");
    }
  }
  void add(const Scan& /*scan*/) { note(true, "scan"); }
  void add(const Slide& slide) {
    note(true, "slide");
    note(slide.rows > 1, "joined rows");
  }
  void add(const Stencil& stencil) {
    note(true, "stencil");
    note(stencil.has_indices, "stencil with indices");
    note(stencil.width > 1, "stencil over channels");
  }
  void add(const Ribbon& ribbon) {
    note(true, "ribbon");
    note(ribbon.tap_step > 1, "ribbon with spaced taps");
    note(ribbon.side_taps == 2 && ribbon.rows.size() == 5, "ribbon of 5 by 5");
    note(ribbon.side_taps == 3 && ribbon.rows.size() == 7, "ribbon of 7 by 7");
    note(ribbon.side_taps == 1 && ribbon.rows.size() == 9, "ribbon of 3 by 3 by 3");
    note(ribbon.one_divisor.has_value(), "ribbon with one divisor");
    note(!ribbon.divisors.empty(), "ribbon with a divisor for each cell");
  }
  void add(const Fold& /*fold*/) { note(true, "fold"); }
  void add(const Across& across) {
    note(true, "across");
    note(across.passes.size() > 1, "across planes");
  }

  std::set<std::string> known_;
  std::set<std::string> taken_;
};

}  // namespace poolcheck::optimized
