#include "poolcheck/reports/page/assets.hpp"

namespace poolcheck::reports {

Html page_assets() {
  return Html::verbatim(
#include "assets.html.inc"
  );
}

}  // namespace poolcheck::reports
