#include "poolcheck/reports/page/reproduce.hpp"

#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/reproducers/reproducers.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::size_t kLongestTightCase = 400;
constexpr std::size_t kLongestHeldText = 64'000;

/// With the case in the command if that is short, so that it runs anywhere.
Html replay_box(const Result& result, const Finding& finding, const std::string& folder,
                Room room) {
  const std::optional<std::string> line = case_line(finding);
  if (line && (room == Room::ample || line->size() <= kLongestTightCase)) {
    return copyable(replay_command(result.run, finding));
  }
  return markup(
      R"({}<p class="hint">Run it in the folder of this page.</p>)",
      {copyable(shell_command({program_of(result.run), "replay", folder + std::string(kCaseFile)}) +
                " " + replay_options(result.run, finding))});
}

}  // namespace

Html ways_to_reproduce(const Result& result, const Finding& finding, Room room) {
  const std::string folder = reproducer_folder(result, finding) + "/";
  Html texts;
  Html links;
  for (const Reproducer& reproducer : reproducers_of(result, finding)) {
    if (room == Room::ample && reproducer.is_text &&
        reproducer.content.size() <= kLongestHeldText) {
      texts +=
          markup(R"(<div class="copyable"><details><summary>{}</summary><pre>{}</pre>)"
                 R"(</details><a href="{}">{}</a></div>)",
                 {reproducer.label, reproducer.content, folder + reproducer.file, reproducer.file});
    } else {
      links += markup(R"( <a href="{}">{}</a>)", {folder + reproducer.file, reproducer.label});
    }
  }
  Html html = replay_box(result, finding, folder, room);
  if (!texts.empty()) html += markup(R"(<div class="texts">{}</div>)", {texts});
  if (!links.empty()) html += markup(R"(<p class="files">Beside this page:{}</p>)", {links});
  return html;
}

}  // namespace poolcheck::reports
