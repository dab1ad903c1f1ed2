#include "poolcheck/oracle/oracle.hpp"

#include <new>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/oracle/evaluate.hpp"
#include "poolcheck/oracle/families.hpp"
#include "poolcheck/oracle/paths.hpp"
#include "poolcheck/oracle/refusal.hpp"
#include "poolcheck/oracle/torch_call.hpp"

namespace poolcheck {
namespace {

std::vector<Reply> only(Reply reply) {
  std::vector<Reply> replies;
  replies.push_back(std::move(reply));
  return replies;
}

std::vector<Reply> answer(const Case& question) {
  using namespace oracle;
  const std::string& family = question.opset.family;
  if (family == "torch") return run_torch_call(read_torch_call(question), question.input);
  if (family == "onnx") return only(evaluate(read_onnx(question), question.input));
  if (family == "openvino") return only(evaluate(read_openvino(question), question.input));
  if (family == "mindspore") return only(evaluate(read_mindspore(question), question.input));
  if (family == "tract") return only(evaluate(read_tract(question), question.input));
  return only({{kComposed}, Unsupported{"the oracle has no opset " + in_quotes(family)}});
}

class Oracle final : public Implementation {
 public:
  std::string version() const override { return oracle::libtorch_version(); }

  std::vector<Reply> run(const Case& question) override {
    const char* path = question.opset.family == "torch" ? oracle::kNative : oracle::kComposed;
    try {
      return answer(question);
    } catch (const oracle::Refusal& refusal) {
      return only({{path}, Invalid{refusal.what()}});
    } catch (const std::bad_alloc&) {
      return only({{path}, Unsupported{"the case needs too much memory"}});
    }
  }
};

}  // namespace

std::unique_ptr<Implementation> make_oracle() { return std::make_unique<Oracle>(); }

}  // namespace poolcheck
