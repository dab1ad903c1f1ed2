#pragma once

#include "poolcheck/reports/page/markup.hpp"

namespace poolcheck::reports {

/// The <style> and <script> elements of the page, after a Content-Security-Policy that lets no
/// other script run and nothing be fetched.
Html page_assets();

}  // namespace poolcheck::reports
