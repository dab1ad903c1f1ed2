#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "poolcheck/targets/target.hpp"

namespace poolcheck {

using Behaviour = std::function<Answer(const Case&)>;

/// A target named "fake", of version 1.2, with one code path, "only".
inline Targets fake_target(const Behaviour& behaviour) {
  class Fake : public Implementation {
   public:
    explicit Fake(Behaviour answer) : answer_(std::move(answer)) {}
    std::string version() const override { return "1.2"; }
    std::vector<Reply> run(const Case& question) override {
      return {{{"only"}, answer_(question)}};
    }

   private:
    Behaviour answer_;
  };
  Targets targets;
  targets.push_back(
      std::make_unique<Target>("fake", [&] { return std::make_unique<Fake>(behaviour); }));
  return targets;
}

}  // namespace poolcheck
