#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "poolcheck/formats/models/onnx.hpp"

namespace poolcheck::models {
namespace {

void check_call(int error, const std::string& what) {
  if (error != 0) throw std::system_error(error, std::generic_category(), what);
}

/// Unlike a pipe, it takes any amount without a reader.
class MemoryFile {
 public:
  MemoryFile() : descriptor_(::memfd_create("poolcheck-model", MFD_CLOEXEC)) {
    check_call(descriptor_ < 0 ? errno : 0, "cannot make a file in memory");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { ::close(descriptor_); }

  int from_start() const {
    ::lseek(descriptor_, 0, SEEK_SET);
    return descriptor_;
  }

  std::string first_line() const {
    std::array<char, 300> text{};
    const ssize_t count = ::read(from_start(), text.data(), text.size());
    const std::string_view start(text.data(), count < 0 ? 0 : static_cast<std::size_t>(count));
    return std::string(start.substr(0, start.find('\n')));
  }

 private:
  int descriptor_;
};

/// Gives the status of waitpid.
int run_on(std::string program, const std::array<MemoryFile, 3>& streams) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  int number = 0;
  for (const MemoryFile& stream : streams)
    ::posix_spawn_file_actions_adddup2(&actions, stream.from_start(), number++);
  const std::array<char*, 2> words{program.data(), nullptr};
  pid_t child = 0;
  const int error = ::posix_spawn(&child, words[0], &actions, nullptr, words.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  check_call(error, "cannot start " + program);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace

std::optional<std::string> infer_shapes(onnx::ModelProto& model,
                                        const std::filesystem::path& program) {
  const std::array<MemoryFile, 3> streams;
  const auto& [input, output, errors] = streams;
  if (!model.SerializeToFileDescriptor(input.from_start())) return "the graph is too large";
  const int status = run_on(program, streams);
  if (WIFSIGNALED(status)) return fmt::format("it died of signal {}", WTERMSIG(status));
  onnx::ModelProto inferred;
  if (WEXITSTATUS(status) > 1 || !inferred.ParseFromFileDescriptor(output.from_start()))
    throw std::runtime_error(fmt::format("{} failed: {}", program.string(), errors.first_line()));
  model.Swap(&inferred);
  if (WEXITSTATUS(status) == 0) return std::nullopt;
  return errors.first_line();
}

}  // namespace poolcheck::models
