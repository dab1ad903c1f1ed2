#include "poolcheck/cli/command.hpp"
#include "poolcheck/core/input_error.hpp"

namespace poolcheck {

Command compare_command() {
  return {.name = "compare", .summary = "Not built yet", .run = [](const Arguments&) -> ExitStatus {
            throw InputError("compare is not built yet");
          }};
}

}  // namespace poolcheck
