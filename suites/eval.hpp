#pragma once

#include <filesystem>
#include <ostream>

#include "poolcheck/formats/case_files.hpp"
#include "poolcheck/targets/target.hpp"

namespace poolcheck {

/// Writes one line for each case of `file` as soon as it is read: the answer of `target` on its
/// usual code path or, if that is null, the reference's principal answer with its open rules.
/// Where the target breaks down the line is {"error": ...}, and the result is false.
bool eval_cases(const std::filesystem::path& file, Target* target, Seconds timeout,
                std::ostream& out);

/// The same, but a case that cannot be read goes to `take_bad`, and gets such a line too.
bool eval_cases(const std::filesystem::path& file, Target* target, Seconds timeout,
                std::ostream& out, const TakeBadCase& take_bad);

}  // namespace poolcheck
