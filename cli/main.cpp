#include <iostream>

#include "poolcheck/cli/command.hpp"

int main(int argc, char** argv) {
  // Cases on standard input are read a character at a time, which is slow through C's buffer.
  std::ios::sync_with_stdio(false);
  return static_cast<int>(poolcheck::dispatch({argv, argv + argc}));
}
