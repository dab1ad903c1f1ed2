// The only source that sees libtorch's headers, and only those of the operators that it calls.
#include <ATen/Parallel.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/adaptive_avg_pool2d.h>
#include <ATen/ops/adaptive_avg_pool3d.h>
#include <ATen/ops/adaptive_max_pool2d.h>
#include <ATen/ops/adaptive_max_pool3d.h>
#include <ATen/ops/amax.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/avg_pool3d.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/max_pool1d.h>
#include <ATen/ops/max_pool2d_with_indices.h>
#include <ATen/ops/max_pool3d_with_indices.h>
#include <ATen/ops/mean.h>
#include <c10/core/InferenceMode.h>
#include <torch/version.h>

#include <cmath>
#include <memory>
#include <tuple>

#include "contestant.hpp"
#include "peer_geometry.hpp"
#include "poolcheck/oracle/aten.hpp"

namespace poolcheck::bench {
namespace {

/// libtorch's channels-last kernels start at two axes, so one axis gets a second in front.
Plan with_two_axes(Plan plan) {
  if (plan.axes.size() == 1) plan.axes.insert(plan.axes.begin(), Axis{});
  return plan;
}

at::Tensor view_of(std::span<std::byte> bytes, ElementType type, const Plan& plan,
                   std::int64_t Axis::* size) {
  const bool is_planar = plan.layout == Layout::planar;
  Shape shape = sizes_of(plan.axes, size);
  shape.insert(is_planar ? shape.begin() : shape.end(), plan.channels);
  shape.insert(shape.begin(), plan.batch);
  const at::Tensor dense = at::from_blob(bytes.data(), shape, oracle::scalar_type(type));
  return is_planar ? dense : dense.movedim(-1, 1);
}

/// The tensors of one turn. An out= form writes into `y` and `i`, and a plain form replaces them.
struct Tensors {
  explicit Tensors(const Problem& problem) {
    const Plan plan = with_two_axes(problem.plan());
    x = view_of(problem.input(), plan.type, plan, &Axis::input);
    y = view_of(problem.output(), plan.type, plan, &Axis::output);
    if (plan.indices) {
      i = view_of(problem.indices(), ElementType::i64, plan, &Axis::output);
    } else if (plan.reduction == Reduction::maximum) {
      i = y.new_empty_strided(y.sizes(), y.strides(), at::kLong);
    }
    row = x.squeeze(2);
  }

  c10::InferenceMode inference;
  at::Tensor x, y, i;
  at::Tensor row;  ///< `x` without the axis that with_two_axes added.
};

class TorchForms {
 public:
  TorchForms(const Problem& problem, int threads)
      : problem_(problem), plan_(with_two_axes(problem.plan())), threads_(threads) {
    if (plan_.axes.size() > 3) throw CannotRun("it pools at most three axes");
    if (is_global(plan_) && !plan_.indices) add_reductions();
    if (is_adaptive(plan_)) {
      add_adaptive();
      return;
    }
    const SlidingWindows windows(plan_);
    if (windows.pad_begin != windows.pad_end) throw CannotRun("it pads both ends alike");
    if (plan_.reduction == Reduction::maximum) {
      add_maximum(windows);
    } else if (windows.is_dilated()) {
      throw CannotRun("only its maximum has dilation");
    } else if (plan_.reduction == Reduction::average) {
      add_average(windows);
    } else {
      add_norm(windows);
    }
  }

  std::vector<Form> take() { return std::move(forms_); }

 private:
  void add(std::string name, const std::function<void(Tensors&)>& call) {
    const auto prepare = [call, &problem = problem_, threads = threads_]() -> Prepared {
      at::set_num_threads(threads);
      const auto tensors = std::make_shared<Tensors>(problem);
      return {[=] { call(*tensors); }, [tensors, &problem] { collect(*tensors, problem); }};
    };
    forms_.push_back({std::move(name), prepare});
  }

  static void collect(const Tensors& answer, const Problem& problem) {
    const Tensors shared(problem);
    const bool lacks_added_axis = answer.y.dim() < shared.y.dim();
    const at::Tensor values = lacks_added_axis ? answer.y.unsqueeze(2) : answer.y;
    if (values.sizes() != shared.y.sizes()) throw CannotRun("it has no such padding or rounding");
    shared.y.copy_(values.clone());
    if (!problem.plan().indices) return;
    shared.i.copy_(answer.i.clone());
    const auto* positions = shared.i.data_ptr<std::int64_t>();
    problem.number_indices([=](std::int64_t element, std::int64_t) { return positions[element]; });
  }

  bool is_3d() const { return plan_.axes.size() == 3; }

  void add_reductions() {
    const Shape axes = is_3d() ? Shape{2, 3, 4} : Shape{2, 3};
    if (plan_.reduction == Reduction::maximum) {
      add("amax", [=](Tensors& t) { t.y = at::amax(t.x, axes, true); });
      add("amax out", [=](Tensors& t) { at::amax_out(t.y, t.x, axes, true); });
    } else if (plan_.reduction == Reduction::average) {
      add("mean", [=](Tensors& t) { t.y = at::mean(t.x, axes, true); });
      add("mean out", [=](Tensors& t) { at::mean_out(t.y, t.x, axes, true); });
    } else {
      add("vector_norm out",
          [=, p = plan_.p](Tensors& t) { at::linalg_vector_norm_out(t.y, t.x, p, axes, true); });
    }
  }

  void add_adaptive() {
    const Shape size = sizes_of(plan_.axes, &Axis::output);
    if (plan_.reduction == Reduction::maximum) {
      const auto plain = is_3d() ? at::adaptive_max_pool3d : at::adaptive_max_pool2d;
      const auto out = is_3d() ? at::adaptive_max_pool3d_out : at::adaptive_max_pool2d_out;
      add("adaptive_max_pool", [=](Tensors& t) { std::tie(t.y, t.i) = plain(t.x, size); });
      add("adaptive_max_pool out", [=](Tensors& t) { out(t.y, t.i, t.x, size); });
    } else {
      const auto plain = is_3d() ? at::adaptive_avg_pool3d : at::adaptive_avg_pool2d;
      const auto out = is_3d() ? at::adaptive_avg_pool3d_out : at::adaptive_avg_pool2d_out;
      add("adaptive_avg_pool", [=](Tensors& t) { t.y = plain(t.x, size); });
      add("adaptive_avg_pool out", [=](Tensors& t) { out(t.y, t.x, size); });
    }
  }

  void add_maximum(const SlidingWindows& w) {
    // max_pool2d and max_pool3d call these, and drop the indices.
    const auto plain = is_3d() ? at::max_pool3d_with_indices : at::max_pool2d_with_indices;
    const auto out = is_3d() ? at::max_pool3d_with_indices_out : at::max_pool2d_with_indices_out;
    const bool up = w.rounds_up();
    add("max_pool", [=](Tensors& t) {
      std::tie(t.y, t.i) = plain(t.x, w.kernel, w.stride, w.pad_begin, w.dilation, up);
    });
    add("max_pool out",
        [=](Tensors& t) { out(t.y, t.i, t.x, w.kernel, w.stride, w.pad_begin, w.dilation, up); });
    if (problem_.plan().axes.size() > 1 || plan_.indices || plan_.layout != Layout::planar) return;
    add("max_pool1d", [=, a = w.axes.back()](Tensors& t) {
      t.y = at::max_pool1d(t.row, a.kernel, a.stride, a.pad_begin, a.dilation, up);
    });
  }

  void add_average(const SlidingWindows& w) {
    const auto plain = is_3d() ? at::avg_pool3d : at::avg_pool2d;
    const auto out = is_3d() ? at::avg_pool3d_out : at::avg_pool2d_out;
    const bool up = w.rounds_up();
    const bool counts = counts_padding(plan_);
    std::optional<std::int64_t> divisor;
    if (plan_.divisor.count == Divisor::Count::fixed) divisor = plan_.divisor.value;
    add("avg_pool", [=](Tensors& t) {
      t.y = plain(t.x, w.kernel, w.stride, w.pad_begin, up, counts, divisor);
    });
    add("avg_pool out",
        [=](Tensors& t) { out(t.y, t.x, w.kernel, w.stride, w.pad_begin, up, counts, divisor); });
  }

  /// The steps of lp_pool, without those that a divisor of 1 makes needless.
  void add_norm(const SlidingWindows& w) {
    const auto out = is_3d() ? at::avg_pool3d_out : at::avg_pool2d_out;
    const bool is_even = std::fmod(plan_.p, 2) == 0;
    add("pow, avg_pool out, pow",
        [=, p = plan_.p, up = w.rounds_up(), needs_abs = plan_.absolute && !is_even](Tensors& t) {
          const at::Tensor powers = needs_abs ? t.x.abs().pow_(p) : t.x.pow(p);
          out(t.y, powers, w.kernel, w.stride, w.pad_begin, up, true, 1).pow_(1 / p);
        });
  }

  const Problem& problem_;
  Plan plan_;
  int threads_;
  std::vector<Form> forms_;
};

}  // namespace

Contestant libtorch_contestant() {
  c10::SetStackTraceFetcher([] { return std::string(); });
  return {"libtorch", Role::peer, TORCH_VERSION,
          [](const Problem& problem, int threads) { return TorchForms(problem, threads).take(); }};
}

}  // namespace poolcheck::bench
