#include "poolcheck/oracle/oracle.hpp"

/// The only symbol that the loadable module exports. The caller owns the result.
extern "C" poolcheck::Implementation* poolcheck_create_implementation() {
  return poolcheck::make_oracle().release();
}
