#include "poolcheck/trials/runtime/job.hpp"

#include <algorithm>
#include <cmath>

namespace poolcheck::trials {

Job::Job(const Plan& planned, const Tensor& input, const Slips& made)
    : plan(planned),
      slips(made),
      windows(planned, made),
      reducer(planned, made),
      planes(planned.batch * planned.channels),
      plane_size(input.size() / planes),
      terms_(input.values()),
      outputs_{Tensor(planned.type, output_shape(planned))} {
  for (Number& term : terms_) term = reducer.term(term);
  if (plan.indices) outputs_.indices = Tensor(plan.indices->type, outputs_.output.shape());
}

Partial Job::load(std::int64_t plane, std::int64_t position) const {
  if (slips.has("third-image-repeats") && plane >= 2 * plan.channels)
    plane = plan.channels + (plane % plan.channels);
  if (slips.has("offset-in-16-bits")) position = static_cast<std::uint16_t>(position);
  const std::int64_t at = offset(plane, position, plane_size);
  return {at >= 0 && at < std::ssize(terms_) ? terms_[at] : 0, std::max<std::int64_t>(position, 0)};
}

Partial Job::reduce(std::int64_t plane, const Positions& taps) const {
  Partial whole;
  for (const std::int64_t tap : taps) reducer.merge(whole, load(plane, tap));
  return whole;
}

void Job::store(std::int64_t plane, std::int64_t output, const Partial& whole,
                const TapCounts& counts) {
  if (slips.has("thread-remainder-dropped") && planes >= 16 && plane >= planes / 4 * 4) return;
  const std::int64_t at = offset(plane, output, windows.outputs());
  outputs_.output.set(at, reducer.finish(whole, counts));
  if (!outputs_.indices) return;
  const bool has_winner = whole.position >= 0 && plane_size > 0;
  outputs_.indices->set(
      at, has_winner ? index_of(plane, output, kept_position(plane, output, whole)) : -1);
}

std::int64_t Job::offset(std::int64_t plane, std::int64_t position, std::int64_t size) const {
  if (plan.layout == Layout::planar) return (plane * size) + position;
  return (((plane / plan.channels * size) + position) * plan.channels) + (plane % plan.channels);
}

/// The winner's position, as it comes out of the registers that held it.
std::int64_t Job::kept_position(std::int64_t plane, std::int64_t output,
                                const Partial& whole) const {
  const ElementTraits& element = traits(plan.type);
  const std::int64_t position = whole.position;
  const auto taps = [&] {
    Positions all;
    windows.list_taps(output, all);
    return all;
  };
  if (slips.has("index-of-lowest-unset") && whole.value <= element.lowest) return 0;
  if (slips.has("index-skips-nan") && std::isnan(whole.value)) return taps().at(0);
  if (slips.has("index-in-16-bits")) return static_cast<std::int16_t>(position);
  if (slips.has("index-in-byte-lanes") && element.bytes == 1)
    return static_cast<std::uint8_t>(position);
  if (slips.has("index-in-float-lanes") && element.is_float)
    return static_cast<std::int64_t>(std::min(round_to(plan.type, position), element.highest));
  if (slips.has("window-offset-in-8-bits")) {
    const Positions all = taps();
    const auto winner = std::ranges::find(all, position);
    if (winner != all.end()) return all[static_cast<std::uint8_t>(winner - all.begin())];
  }
  if (slips.has("index-mixes-ties")) {
    const std::int64_t width = plan.axes.back().input;
    std::int64_t last = position;
    for (const std::int64_t tap : taps()) last = load(plane, tap).value == whole.value ? tap : last;
    return position - (position % width) + (last % width);
  }
  return position;
}

std::int64_t Job::index_of(std::int64_t plane, std::int64_t output, std::int64_t position) const {
  const IndexNumbering& numbering = *plan.indices;
  std::int64_t index = (plane / plan.channels * numbering.batch_step) +
                       (plane % plan.channels * numbering.channel_step);
  for (std::size_t i = plan.axes.size(); i-- > 0;) {
    const Axis& axis = plan.axes[i];
    std::int64_t coordinate = position % axis.input;
    position /= axis.input;
    if (slips.has("index-undilated")) {
      const std::int64_t start = windows.span(i, output).start;
      coordinate = start + ((coordinate - start) / axis.dilation);
    }
    if (slips.has("index-counts-padding")) coordinate += axis.pad_begin;
    index += coordinate * numbering.axis_steps[i];
  }
  return index;
}

}  // namespace poolcheck::trials
