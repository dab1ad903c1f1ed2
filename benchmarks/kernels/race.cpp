#include "race.hpp"

#include <omp.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>
#include <random>
#include <thread>
#include <utility>

namespace poolcheck::bench {
namespace {

constexpr int kRounds = 15;
/// Even a slow form gets this many turns.
constexpr int kFewestTurns = 3;
/// But a form with a call this long gets none, and the call that was checked gives its time.
constexpr double kTooLongToRepeat = 0.3;
/// After this many turns, a form that is clearly slower than another of its contestant drops out.
constexpr std::size_t kTurnsOfTrial = 2;
constexpr double kClearlySlower = 1.25;
/// A longer call gains nothing from warm caches.
constexpr double kLongestWarmUp = 0.02;
/// New threads take some milliseconds to settle on cores of their own.
constexpr double kWarmUpOfThreads = 0.006;
constexpr double kLongestSpin = 0.25;

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// A form whose answer is right.
struct Runner {
  Form form;
  std::size_t timing;  ///< The number of the one that it competes for.
  double fastest_call;
  std::vector<double> turns;
};

int running_threads() {
  int running = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string status;
    std::getline(std::ifstream(task.path() / "stat"), status);
    if (status.find(") R ") != std::string::npos) ++running;
  }
  return running;
}

/// Threads that outlive a call and spin would take a core from the next contestant. OpenMP's are
/// ended, as a soft pause leaves them spinning, and any others get time to fall asleep.
void quieten_threads(int threads) {
  if (threads > 1) omp_pause_resource_all(omp_pause_hard);
  const double limit = now() + kLongestSpin;
  while (running_threads() > 1 && now() < limit)
    std::this_thread::sleep_for(std::chrono::microseconds(200));
}

/// Returns the seconds of the call if its answer is right, and otherwise notes why not.
std::optional<double> check(const Problem& problem, const Form& form, Timing& timing) {
  try {
    problem.spoil_outputs();
    const Prepared prepared = form.prepare();
    const double start = now();
    prepared.run();
    const double seconds = now() - start;
    if (timing.contestant->role == Role::floor) return seconds;
    prepared.collect();
    const auto mistake = problem.first_mistake();
    if (!mistake) return seconds;
    timing.status = Timing::Status::wrong;
    timing.note = form.name.empty() ? *mistake : form.name + ": " + *mistake;
  } catch (const std::exception& error) {
    if (timing.note.empty()) timing.note = error.what();
  }
  return std::nullopt;
}

std::vector<Runner> enter(const Problem& problem, Timing& timing, std::size_t number) {
  std::vector<Form> forms;
  try {
    forms = timing.contestant->forms(problem, timing.threads);
  } catch (const std::exception& error) {
    timing.note = error.what();
  }
  std::vector<Runner> runners;
  for (Form& form : forms) {
    if (const auto seconds = check(problem, form, timing))
      runners.push_back({std::move(form), number, *seconds});
    quieten_threads(timing.threads);
  }
  timing.note = timing.note.substr(0, timing.note.find('\n'));
  // A peer is free to use whichever form works, but a subject answers for all of its own.
  if (timing.status == Timing::Status::wrong && timing.contestant->role == Role::subject) return {};
  if (!runners.empty()) {
    timing.status = Timing::Status::right;
    timing.note = runners.front().form.name;
  }
  return runners;
}

void take_turn(Runner& runner, int threads, double seconds) {
  const Prepared prepared = runner.form.prepare();
  if (runner.fastest_call < kLongestWarmUp) {
    // Fills the caches, wakes the threads, and lets the clock settle for this kind of code.
    const double warm = now() + std::max(seconds / 3, threads > 1 ? kWarmUpOfThreads : 0);
    for (int call = 0; call < 2 || now() < warm; ++call) prepared.run();
  }
  std::vector<double> calls;
  const double end = now() + (seconds * 2 / 3);
  for (double finish = 0; finish < end;) {
    const double start = now();
    prepared.run();
    finish = now();
    calls.push_back(finish - start);
  }
  runner.fastest_call = std::min(runner.fastest_call, std::ranges::min(calls));
  runner.turns.push_back(median(std::move(calls)));
}

void drop_slow_forms(std::vector<Runner>& runners, std::size_t timings) {
  std::vector best(timings, std::numeric_limits<double>::infinity());
  for (const Runner& runner : runners)
    best[runner.timing] = std::min(best[runner.timing], runner.fastest_call);
  std::erase_if(runners, [&](const Runner& runner) {
    return runner.turns.size() >= kTurnsOfTrial &&
           runner.fastest_call > kClearlySlower * best[runner.timing];
  });
}

/// A form whose one call outlasts a turn sits out some rounds.
bool takes_part(const Runner& runner, int round, double turn) {
  if (runner.fastest_call > kTooLongToRepeat) return false;
  const double every =
      std::min<double>(std::ceil(runner.fastest_call / turn), 1.0 * kRounds / kFewestTurns);
  return static_cast<double>(runner.turns.size()) * every <= round;
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::vector<Timing> race(const Problem& problem, const std::vector<Contestant>& contestants,
                         const std::vector<int>& thread_counts, double seconds) {
  std::vector<Timing> timings;
  std::vector<Runner> runners;
  for (const int threads : thread_counts) {
    for (const Contestant& contestant : contestants) {
      Timing& timing = timings.emplace_back(Timing{&contestant, threads});
      for (Runner& runner : enter(problem, timing, timings.size() - 1))
        runners.push_back(std::move(runner));
    }
  }
  if (seconds <= 0 || runners.empty()) return timings;

  const double turn = seconds * static_cast<double>(thread_counts.size()) /
                      static_cast<double>(kRounds * runners.size());
  std::mt19937 random(std::random_device{}());
  for (int round = 0; round < kRounds; ++round) {
    std::ranges::shuffle(runners, random);
    for (Runner& runner : runners) {
      if (!takes_part(runner, round, turn)) continue;
      const int threads = timings[runner.timing].threads;
      take_turn(runner, threads, turn);
      quieten_threads(threads);
    }
    drop_slow_forms(runners, timings.size());
  }
  for (Runner& runner : runners) {
    if (runner.turns.empty()) runner.turns = {runner.fastest_call};
    Timing& timing = timings[runner.timing];
    if (!timing.turns.empty() && median(timing.turns) <= median(runner.turns)) continue;
    timing.turns = std::move(runner.turns);
    timing.note = runner.form.name;
  }
  return timings;
}

}  // namespace poolcheck::bench
