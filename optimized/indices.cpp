#include "poolcheck/optimized/indices.hpp"

#include <algorithm>

namespace poolcheck::optimized {

void IndexWriter::operator()(const Planes& planes, std::int64_t plane,
                             const std::int64_t* within_plane, void* indices) const {
  const std::int64_t base =
      (plane / planes.per_image * batch_step_) + (plane % planes.per_image * channel_step_);
  const auto write = [&]<class Index>(Index* to) {
    to += plane * planes.outputs * planes.width;
    for (std::int64_t position = 0; position < planes.outputs; ++position) {
      for (std::int64_t column = 0; column < planes.width; ++column) {
        const std::int64_t index = *within_plane++ + base + (column * channel_step_);
        *to++ = static_cast<Index>(std::max<std::int64_t>(index, -1));
      }
    }
  };
  if (type_ == ElementType::i32) {
    write(static_cast<std::int32_t*>(indices));
  } else {
    write(static_cast<std::int64_t*>(indices));
  }
}

}  // namespace poolcheck::optimized
