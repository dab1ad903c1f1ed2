#include "poolcheck/core/answer.hpp"

#include <algorithm>
#include <utility>

namespace poolcheck {

void add_reply(std::vector<Reply>& replies, std::string path, Answer answer) {
  auto same = std::ranges::find(replies, answer, &Reply::answer);
  if (same == replies.end()) same = replies.insert(same, Reply{{}, std::move(answer)});
  same->paths.push_back(std::move(path));
}

}  // namespace poolcheck
