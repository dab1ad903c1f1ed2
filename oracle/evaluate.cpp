#include "poolcheck/oracle/evaluate.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "poolcheck/core/elements.hpp"
#include "poolcheck/oracle/paths.hpp"
#include "poolcheck/oracle/refusal.hpp"
#include "poolcheck/oracle/route.hpp"
#include "poolcheck/oracle/windows.hpp"

// Everything but an integer average runs in f64, the one type that every pooling kernel of every
// libtorch version has and sums in, and is rounded once at the end. Converting elements and
// dividing are plain loops, since a call into libtorch costs more than a small case's arithmetic.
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

template <class To, class Element>
std::vector<To> widened_from(const Tensor& tensor) {
  std::vector<To> values(tensor.size());
  const std::byte* from = tensor.bytes().data();
  for (To& value : values) {
    Element element;
    std::memcpy(static_cast<void*>(&element), from, sizeof element);
    value = static_cast<To>(+element);
    from += sizeof element;
  }
  return values;
}

/// The 16-bit floats are read by libtorch's own types, and so not as the reference reads them.
template <class To>
std::vector<To> widened(const Tensor& tensor) {
  switch (tensor.type()) {
    case ElementType::f64: return widened_from<To, double>(tensor);
    case ElementType::f32: return widened_from<To, float>(tensor);
    case ElementType::f16: return widened_from<To, c10::Half>(tensor);
    case ElementType::bf16: return widened_from<To, c10::BFloat16>(tensor);
    case ElementType::i8: return widened_from<To, std::int8_t>(tensor);
    case ElementType::u8: return widened_from<To, std::uint8_t>(tensor);
    case ElementType::i32: return widened_from<To, std::int32_t>(tensor);
    case ElementType::i64: break;
  }
  return widened_from<To, std::int64_t>(tensor);
}

/// libtorch's pow, apart from the exponents for which that is one rounded operation.
void raise_to(std::span<double> values, double exponent) {
  if (exponent == 2) {
    for (double& value : values) value *= value;
  } else if (exponent == 0.5) {
    for (double& value : values) value = std::sqrt(value);
  } else if (exponent != 1) {
    flat(values).pow_(exponent);
  }
}

class Evaluation {
 public:
  /// `input` is channels first.
  Evaluation(const Pooling& pooling, const Tensor& input, Route route)
      : pooling_(pooling), type_(input.type()), input_(input), route_(route) {}

  Outputs outputs() const {
    if (pooling_.reduction == Reduction::maximum) return maxima();
    if (pooling_.reduction == Reduction::norm) return {norms()};
    return {is_float(type_) ? averages() : integer_averages()};
  }

 private:
  Pooled maxima_of(std::span<double> values) const {
    if (route_ == Route::native) return native_maxima(pooling_, values);
    return (route_ == Route::padded ? padded_maxima : maxima_by_axis)(pooling_, values);
  }

  at::Tensor sums_of(std::span<double> terms) const {
    if (route_ == Route::by_axis) return sums_by_axis(pooling_, flat(terms));
    return (route_ == Route::padded ? padded_sums : native_sums)(pooling_, terms);
  }

  /// Of terms of up to 32 bits.
  std::vector<std::int64_t> integer_sums_of(std::vector<std::int64_t> terms) const {
    if (route_ == Route::by_axis) {
      const at::Tensor sums = sums_by_axis(pooling_, flat(std::span(terms)));
      return {elements<std::int64_t>(sums).begin(), elements<std::int64_t>(sums).end()};
    }
    std::vector<double> exact(terms.begin(), terms.end());
    const at::Tensor sums = sums_of(exact);
    return {elements<double>(sums).begin(), elements<double>(sums).end()};
  }

  Outputs maxima() const {
    if (type_ != ElementType::i64) {
      std::vector<double> values = widened<double>(input_);
      const Pooled pooled = maxima_of(values);
      return with_indices(rounded(pooled.values), pooled);
    }
    // f64 cannot hold every i64, but it can hold each one's rank among the input's values.
    const std::vector<std::int64_t> values = widened<std::int64_t>(input_);
    std::vector<std::int64_t> sorted = values;
    std::ranges::sort(sorted);
    std::vector<double> ranks;
    ranks.reserve(values.size());
    for (const std::int64_t value : values)
      ranks.push_back(
          static_cast<double>(std::ranges::lower_bound(sorted, value) - sorted.begin()));
    const Pooled pooled = maxima_of(ranks);
    Tensor output(type_, shape_of(pooled.values));
    for (std::int64_t i = 0; const double rank : elements<double>(pooled.values)) {
      output.set(i++, rank < 0 ? INT64_MIN : sorted[static_cast<std::size_t>(rank)]);
    }
    return with_indices(std::move(output), pooled);
  }

  Tensor averages() const {
    std::vector<double> values = widened<double>(input_);
    if (route_ == Route::native) return rounded(native_averages(pooling_, values));
    const std::vector<double> counts = divisors<double>(pooling_);
    const at::Tensor quotients = sums_of(values);
    auto* quotient = quotients.data_ptr<double>();
    for (std::int64_t plane = 0; plane < pooling_.planes(); ++plane) {
      for (const double count : counts) *quotient++ /= count;
    }
    return rounded(quotients);
  }

  Tensor integer_averages() const {
    Tensor output(type_, pooling_.output_shape());
    // Nothing limits the kernel of an empty input, so its divisors could overflow.
    if (input_.size() == 0) return output;

    // The 32-bit halves of an i64 are summed apart, so that no sum overflows.
    const bool split = type_ == ElementType::i64;
    std::vector<std::int64_t> low = widened<std::int64_t>(input_);
    std::vector<std::int64_t> high;
    if (split) {
      high = low;
      for (std::int64_t& term : low) term &= UINT32_MAX;
      for (std::int64_t& term : high) term >>= 32;
      high = integer_sums_of(std::move(high));
    }
    low = integer_sums_of(std::move(low));

    const std::vector<Wide> counts = divisors<Wide>(pooling_);
    for (std::int64_t i = 0; i < output.size(); ++i) {
      const Wide sum = low[i] + (split ? Wide{high[i]} << 32 : 0);
      set_element(output, i,
                  static_cast<std::int64_t>(rounded_quotient(sum, counts[i % counts.size()])));
    }
    return output;
  }

  Tensor norms() const {
    std::vector<double> powers = widened<double>(input_);
    for (double& value : powers) value = std::abs(value);
    raise_to(powers, pooling_.p);
    const at::Tensor sums = sums_of(powers);
    const std::span norms(sums.data_ptr<double>(), sums.numel());
    raise_to(norms, 1 / pooling_.p);
    for (double& norm : norms) norm /= pooling_.norm_divisor;
    return rounded(sums);
  }

  /// On the native route the sizes are libtorch's, not ours.
  Shape shape_of(const at::Tensor& result) const {
    if (route_ != Route::native) return pooling_.output_shape();
    Shape shape = result.sizes().vec();
    if (pooling_.axes.size() == 1) shape.erase(shape.begin() + 2);
    return shape;
  }

  Tensor rounded(const at::Tensor& result) const {
    Tensor output(type_, shape_of(result));
    const auto values = elements<double>(result);
    // The output is sized by our own count, unless the route is native.
    TORCH_CHECK(std::ssize(values) == output.size(), "libtorch found another number of windows");
    if (is_float(type_)) {
      // libtorch would round a 16-bit float twice, by way of f32.
      for (std::int64_t i = 0; i < output.size(); ++i) set_element(output, i, values[i]);
    } else {
      const auto lowest = static_cast<double>(traits(type_).lowest);
      for (std::int64_t i = 0; i < output.size(); ++i)
        set_element(output, i, std::max(values[i], lowest));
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
  const Tensor& input_;
  Route route_;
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

  const Route route = route_of(pooling, input.type());
  const bool is_one_call = route == Route::native && pooling.reduction != Reduction::norm;
  const char* path = is_one_call ? kNative : kComposed;
  if (!fits_in_memory(pooling, route)) {
    return {{path}, Unsupported{"the case needs too much memory"}};
  }
  const LibtorchScope scope;
  try {
    return {{path}, Evaluation(pooling, input, route).outputs()};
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
