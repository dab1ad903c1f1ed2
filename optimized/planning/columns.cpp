#include "poolcheck/optimized/planning/pass.hpp"

namespace poolcheck::optimized {
namespace {

/// At a stride of 1, neighbouring windows are one long run of cells.
bool runs_on(const Columns::Span& span, const Columns::Span& next) {
  return next.from == span.from + span.length && next.to == span.to + span.length &&
         next.taps == span.taps && next.index == span.index && next.divisor == span.divisor;
}

/// Makes `next` one more repeat of `span`, if it can be.
bool repeats(Columns::Span& span, const Columns::Span& next) {
  if (next.length != span.length || next.taps != span.taps || next.divisor != span.divisor) {
    return false;
  }
  if (span.repeats == 1) {
    span.from_step = next.from - span.from;
    span.to_step = next.to - span.to;
    span.index_step = next.index - span.index;
  } else if (next.from != span.from + (span.repeats * span.from_step)) {
    return false;
  }
  ++span.repeats;
  return true;
}

void join_repeats(std::vector<Columns::Span>& spans) {
  std::size_t last = 0;
  for (const Columns::Span& span : std::span(spans).subspan(1)) {
    if (!repeats(spans[last], span)) spans[++last] = span;
  }
  spans.resize(last + 1);
}

void add_spans(Columns& columns, const Dimension& dimension, Spacing spacing) {
  columns.spans.reserve(dimension.windows.size());
  std::int64_t to = 0;
  for (const Window& window : dimension.windows) {
    const Columns::Span span{window.first * spacing.from,
                             to,
                             spacing.width,
                             window.count,
                             window.first * dimension.index_step,
                             static_cast<double>(window.divisor)};
    if (spacing.may_join && !columns.spans.empty() && runs_on(columns.spans.back(), span)) {
      columns.spans.back().length += span.length;
    } else {
      columns.spans.push_back(span);
    }
    to += spacing.to;
  }
  join_repeats(columns.spans);
}

}  // namespace

Columns make_columns(std::span<const Dimension> dimensions, Spacing spacing) {
  const Dimension& innermost = dimensions.back();
  Columns columns{.tap_step = innermost.dilation * spacing.from,
                  .tap_index_step = innermost.dilation * innermost.index_step};
  add_spans(columns, innermost, spacing);
  if (dimensions.size() > 1) columns.outer = make_stacks(dimensions, spacing);
  return columns;
}

}  // namespace poolcheck::optimized
