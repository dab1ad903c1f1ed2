#include "poolcheck/suites/case_spool.hpp"

#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>

#include "poolcheck/targets/wire.hpp"

namespace poolcheck {
namespace {

[[noreturn]] void fail_to_spool(int error) {
  throw std::system_error(error, std::generic_category(),
                          "cannot keep cases in a temporary file; TMPDIR chooses its folder");
}

void append_piece(std::string& record, std::string_view piece) {
  const std::size_t size = piece.size();
  record.append(reinterpret_cast<const char*>(&size), sizeof size).append(piece);
}

std::string_view take_piece(std::string_view& record) {
  std::size_t size = 0;
  std::memcpy(&size, record.data(), sizeof size);
  const std::string_view piece = record.substr(sizeof size, size);
  record.remove_prefix(sizeof size + size);
  return piece;
}

/// `call` is pread or pwrite, which may each do only part.
template <class Call>
void transfer_all(Call call, const Descriptor& file, std::string& record, std::int64_t offset) {
  for (std::int64_t done = 0; done < std::ssize(record);) {
    const ssize_t count = uninterrupted(
        [&] { return call(file.number(), &record[done], record.size() - done, offset + done); });
    if (count <= 0) fail_to_spool(count < 0 ? errno : EIO);
    done += count;
  }
}

}  // namespace

CaseSpool::CaseSpool() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "poolcheck-XXXXXX";
  if (error) fail_to_spool(error.value());
  file_ = Descriptor(::mkostemp(name.data(), O_CLOEXEC));
  if (!file_.is_open()) fail_to_spool(errno);
  ::unlink(name.c_str());
}

void CaseSpool::add(const StoredCase& stored) {
  const Case& question = stored.value;
  std::string record;
  append_piece(record, encode_cases(std::array{&question}));
  append_piece(record, question.name);
  append_piece(record, stored.place);
  if (question.expected) record += encode_outcome(std::vector{Reply{{}, *question.expected}});
  transfer_all(::pwrite, file_, record, bounds_.back());
  if (stored.backend) backends_[size()] = *stored.backend;
  bounds_.push_back(bounds_.back() + std::ssize(record));
}

StoredCase CaseSpool::at(std::int64_t number) const {
  std::string record(bounds_.at(number + 1) - bounds_[number], '\0');
  transfer_all(::pread, file_, record, bounds_[number]);
  std::string_view rest = record;
  StoredCase stored{std::move(decode_cases(take_piece(rest)).value().front())};
  stored.value.name = take_piece(rest);
  stored.place = take_piece(rest);
  if (auto expected = rest.empty() ? std::nullopt : decode_outcome(rest))
    stored.value.expected = std::move(std::get<std::vector<Reply>>(*expected).front().answer);
  if (const auto backend = backends_.find(number); backend != backends_.end())
    stored.backend = backend->second;
  return stored;
}

}  // namespace poolcheck
