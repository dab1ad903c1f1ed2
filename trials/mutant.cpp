#include <string>
#include <vector>

#include "poolcheck/core/version.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/trials/implementations.hpp"
#include "poolcheck/trials/runtime/runtime.hpp"

namespace poolcheck::trials {
namespace {

class Mutant : public Implementation {
 public:
  explicit Mutant(std::string_view names) : slips_(names) {}

  std::string version() const override { return std::string(poolcheck::version()); }

  std::vector<Reply> run(const Case& question) override {
    std::vector<Reply> replies;
    add_reply(replies, "default", run_layer(question, lower(question), slips_));
    return replies;
  }

 private:
  Slips slips_;
};

}  // namespace

std::unique_ptr<Implementation> make_mutant(std::string_view names) {
  return std::make_unique<Mutant>(names);
}

}  // namespace poolcheck::trials
