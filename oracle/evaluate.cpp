#include "poolcheck/oracle/evaluate.hpp"

#include <ATen/ops/_unique.h>

#include <algorithm>
#include <span>

#include "poolcheck/oracle/paths.hpp"
#include "poolcheck/oracle/refusal.hpp"
#include "poolcheck/oracle/route.hpp"
#include "poolcheck/oracle/windows.hpp"

// Everything but an integer average runs in f64, the one type that every pooling kernel of every
// libtorch version has and sums in, and is rounded once at the end.
namespace poolcheck::oracle {
namespace {

template <class T>
std::span<const T> elements(const at::Tensor& contiguous) {
  return {contiguous.data_ptr<T>(), static_cast<std::size_t>(contiguous.numel())};
}

/// The nearest integer to sum/divisor, ties to even; 0 for a divisor of 0.
Wide rounded_quotient(Wide sum, Wide divisor) {
  if (divisor == 0) return 0;
  const Wide magnitude = sum < 0 ? -sum : sum;
  Wide quotient = magnitude / divisor;
  const Wide twice_remainder = 2 * (magnitude - (quotient * divisor));
  if (twice_remainder > divisor || (twice_remainder == divisor && quotient % 2 == 1)) ++quotient;
  return sum < 0 ? -quotient : quotient;
}

class Evaluation {
 public:
  /// `input` is channels first.
  Evaluation(const Pooling& pooling, const Tensor& input, bool native)
      : pooling_(pooling),
        type_(input.type()),
        input_(borrow(input, input.size())),
        native_(native) {}

  Outputs outputs() const {
    if (pooling_.reduction == Reduction::maximum) return maxima();
    if (pooling_.reduction == Reduction::norm) return {norms()};
    return {is_float(type_) ? averages() : integer_averages()};
  }

 private:
  Outputs maxima() const {
    const auto pool = native_ ? native_maxima : composed_maxima;
    if (type_ != ElementType::i64) {
      const Pooled pooled = pool(pooling_, input_.to(at::kDouble));
      return with_indices(rounded(pooled.values), pooled);
    }
    // f64 cannot hold every i64, but it can hold each one's rank among the input's values.
    const auto [sorted, ranks] = at::_unique(input_, /*sorted=*/true, /*return_inverse=*/true);
    const Pooled pooled = pool(pooling_, ranks.to(at::kDouble));
    const auto values = elements<std::int64_t>(sorted);
    Tensor output(type_, shape_of(pooled.values));
    for (std::int64_t i = 0; const double rank : elements<double>(pooled.values)) {
      output.set(i++, rank < 0 ? INT64_MIN : values[static_cast<std::size_t>(rank)]);
    }
    return with_indices(std::move(output), pooled);
  }

  Tensor averages() const {
    const at::Tensor input = input_.to(at::kDouble);
    if (native_) return rounded(native_averages(pooling_, input));
    std::vector<double> counts = divisors<double>(pooling_);
    return rounded(composed_sums(pooling_, input)
                       .view({pooling_.planes(), -1})
                       .div(at::from_blob(counts.data(), {std::ssize(counts)}, input.options())));
  }

  Tensor integer_averages() const {
    Tensor output(type_, pooling_.output_shape());
    // Nothing limits the kernel of an empty input, so its divisors could overflow.
    if (input_.numel() == 0) return output;

    // The 32-bit halves of an i64 are summed apart, so that no sum overflows.
    const bool split = type_ == ElementType::i64;
    const at::Tensor low_sums = composed_sums(
        pooling_, split ? input_.bitwise_and(std::int64_t{UINT32_MAX}) : input_.to(at::kLong));
    const at::Tensor high_sums =
        split ? composed_sums(pooling_, input_.bitwise_right_shift(32)) : low_sums;
    const auto low = elements<std::int64_t>(low_sums);
    const auto high = elements<std::int64_t>(high_sums);

    const std::vector<Wide> counts = divisors<Wide>(pooling_);
    for (std::int64_t i = 0; i < output.size(); ++i) {
      const Wide sum = low[i] + (split ? Wide{high[i]} << 32 : 0);
      output.set(i, static_cast<std::int64_t>(rounded_quotient(sum, counts[i % counts.size()])));
    }
    return output;
  }

  Tensor norms() const {
    const at::Tensor powers = input_.to(at::kDouble).abs().pow_(pooling_.p);
    at::Tensor norms = native_ ? native_sums(pooling_, powers) : composed_sums(pooling_, powers);
    norms.pow_(1 / pooling_.p);
    if (pooling_.norm_divisor != 1) norms.div_(pooling_.norm_divisor);
    return rounded(norms);
  }

  /// On the native route the sizes are libtorch's, not ours.
  Shape shape_of(const at::Tensor& result) const {
    if (!native_) return pooling_.output_shape();
    Shape shape = result.sizes().vec();
    if (pooling_.axes.size() == 1) shape.erase(shape.begin() + 2);
    return shape;
  }

  Tensor rounded(const at::Tensor& result) const {
    Tensor output(type_, shape_of(result));
    const auto values = elements<double>(result);
    if (type_ == ElementType::f64 || type_ == ElementType::f32) {
      borrow(output, result.sizes()).copy_(result);
    } else if (is_float(type_)) {
      // libtorch would round twice, by way of f32.
      for (std::int64_t i = 0; i < output.size(); ++i) output.set(i, values[i]);
    } else {
      const auto lowest = static_cast<double>(traits(type_).lowest);
      for (std::int64_t i = 0; i < output.size(); ++i) output.set(i, std::max(values[i], lowest));
    }
    return output;
  }

  Outputs with_indices(Tensor output, const Pooled& pooled) const {
    Outputs outputs{std::move(output)};
    if (pooling_.indices) {
      outputs.indices =
          number_indices(pooling_, outputs.output.shape(), elements<std::int64_t>(pooled.indices));
    }
    return outputs;
  }

  const Pooling& pooling_;
  ElementType type_;
  at::Tensor input_;
  bool native_;
};

Outputs empty_outputs(const Pooling& pooling, ElementType type) {
  Outputs outputs{Tensor(type, pooling.output_shape())};
  if (pooling.indices) outputs.indices = Tensor(pooling.indices->type, pooling.output_shape());
  return outputs;
}

Reply evaluate_channels_first(const Pooling& pooling, const Tensor& input) {
  const auto output_size = element_count(pooling.output_shape());
  require(output_size.has_value(), "the output's size does not fit in 64 bits");
  if (output_size == 0) return {{kComposed}, empty_outputs(pooling, input.type())};

  // libtorch's integer average truncates, and overflows.
  const bool is_integer_average =
      pooling.reduction == Reduction::average && !is_float(input.type());
  const bool native = !is_integer_average && has_native_windows(pooling);
  const char* path = native && pooling.reduction != Reduction::norm ? kNative : kComposed;
  if (!fits_in_memory(pooling, native)) {
    return {{path}, Unsupported{"the case needs too much memory"}};
  }
  const LibtorchScope scope;
  try {
    return {{path}, Evaluation(pooling, input, native).outputs()};
  } catch (const c10::Error& error) {
    // libtorch disputes a case that we hold valid, which the gate must show.
    return {{path}, Invalid{first_line(error)}};
  }
}

}  // namespace

Reply evaluate(const Pooling& pooling, const Tensor& input) {
  if (!pooling.channels_last) return evaluate_channels_first(pooling, input);
  const std::int64_t last = input.rank() - 1;
  Reply reply = evaluate_channels_first(pooling, move_axis(input, last, 1));
  if (auto* outputs = std::get_if<Outputs>(&reply.answer)) {
    outputs->output = move_axis(outputs->output, 1, last);
  }
  return reply;
}

}  // namespace poolcheck::oracle
