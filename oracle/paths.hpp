#pragma once

namespace poolcheck::oracle {

/// One pooling call of libtorch, with its own padding and its own output size.
inline constexpr const char* kNative = "native";
inline constexpr const char* kNativeChannelsLast = "native channels-last";
/// Anything else.
inline constexpr const char* kComposed = "composed";

}  // namespace poolcheck::oracle
