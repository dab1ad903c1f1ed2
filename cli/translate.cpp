#include "poolcheck/cli/command.hpp"
#include "poolcheck/core/input_error.hpp"

namespace poolcheck {

Command translate_command() {
  return {
      .name = "translate", .summary = "Not built yet", .run = [](const Arguments&) -> ExitStatus {
        throw InputError("translate is not built yet");
      }};
}

}  // namespace poolcheck
