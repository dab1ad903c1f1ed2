#include <algorithm>
#include <memory>

#include "contestant.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/targets/plugin/c_kernel.hpp"

namespace poolcheck::bench {
namespace {

/// Hands the problem's buffers to a code path that takes a case.
class SharedBuffers : public CaseBuffers {
 public:
  explicit SharedBuffers(const Problem& problem)
      : problem_(problem), shape_(output_shape(problem.plan())) {}

  Layout layout() const override { return problem_.plan().layout; }
  const void* input() const override { return problem_.input().data(); }
  void* output(ElementType type, const Shape& shape) override {
    return type == problem_.plan().type && shape == shape_ ? problem_.output().data() : nullptr;
  }
  void* indices(ElementType type, const Shape& shape) override {
    const auto& numbering = problem_.plan().indices;
    return numbering && type == numbering->type && shape == shape_ ? problem_.indices().data()
                                                                   : nullptr;
  }

 private:
  const Problem& problem_;
  Shape shape_;
};

Prepared prepare_path(const CodePath& path, const Problem& problem) {
  if (const auto* on_plan = std::get_if<CodePath::OnPlan>(&path.run)) {
    return {[on_plan, &problem, indices = problem.indices().data()] {
      (*on_plan)(problem.plan(), problem.input().data(), problem.output().data(), indices);
    }};
  }
  Case question = problem.question();
  question.input = Tensor(question.input.type(), input_shape(problem.plan()));
  return {[&on_case = std::get<CodePath::OnCaseBuffers>(path.run), question = std::move(question),
           buffers = SharedBuffers(problem)]() mutable { on_case(question, buffers); }};
}

}  // namespace

Contestant plugin_contestant(const std::filesystem::path& file) {
  const auto kernel =
      std::make_shared<Kernel>(at_place(file.string(), [&] { return plugin_kernel(file); }));
  const Capabilities declared = parse_capabilities(kernel->capabilities, file.string());
  const auto forms = [=](const Problem& problem, int threads) {
    if (threads > 1) throw CannotRun("a plug-in is not told a number of threads");
    Expectation expectation(problem.question());
    const std::vector<Layout> layouts = declared.layouts.empty()
                                            ? std::vector{expectation.lowering().plan().layout}
                                            : declared.layouts;
    if (std::ranges::count(layouts, problem.plan().layout) == 0 || !declared.includes(expectation))
      throw CannotRun("the layer is outside its capabilities");
    std::vector<Form> paths;
    for (const CodePath& path : kernel->paths)
      paths.push_back({path.name, [&path, &problem] { return prepare_path(path, problem); }});
    return paths;
  };
  return {file.stem().string(), Role::subject, kernel->version, forms};
}

}  // namespace poolcheck::bench
