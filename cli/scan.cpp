#include "poolcheck/cli/command.hpp"
#include "poolcheck/core/input_error.hpp"

namespace poolcheck {

Command scan_command() {
  return {.name = "scan", .summary = "Not built yet", .run = [](const Arguments&) -> ExitStatus {
            throw InputError("scan is not built yet");
          }};
}

}  // namespace poolcheck
