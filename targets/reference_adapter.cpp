#include "poolcheck/core/version.hpp"
#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/targets/adapters.hpp"

namespace poolcheck {
namespace {

class Reference : public Implementation {
 public:
  std::string version() const override { return std::string(poolcheck::version()); }
  std::vector<Reply> run(const Case& question) override {
    return {{{"scalar"}, Expectation(question).principal()}};
  }
};

}  // namespace

std::unique_ptr<Implementation> load_reference() { return std::make_unique<Reference>(); }

}  // namespace poolcheck
