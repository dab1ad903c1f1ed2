#pragma once

#include <optional>
#include <string>
#include <vector>

#include "poolcheck/reference/translation/condition.hpp"
#include "poolcheck/reference/translation/header.hpp"
#include "poolcheck/suites/scan/layer.hpp"

// What a scan says of a layer. Private to this folder.
namespace poolcheck::scan {

using translation::Header;

/// The node as its opset's rules see it, unless too little is known of it or its opset.
/// Adds a remark for that, and for whatever it assumes or leaves out.
std::optional<Header> header_for(const PoolNode& node, std::vector<Remark>& remarks);

/// What follows from a header alone, so that layers which are alike share it.
struct Assessment {
  std::vector<Remark> remarks;
  std::string counterpart;
};

Assessment assess(const Header& layer, const std::optional<Opset>& to);

/// One remark for each open rule that touches the layer whatever its data. They give no advice.
std::vector<Remark> open_rule_remarks(const Header& layer);

/// A remark that holds under `condition`. Only a note if that takes an input too short for the
/// layer's windows to settle, since every layer with an open size has some such inputs.
Remark remark_under(const translation::SizeCondition& condition, Remark::Kind kind);

Remark pad_remark(const PoolNode& node);

/// Says so if the model states an output shape that no reading gives.
std::optional<Remark> stated_output_remark(const PoolNode& node, const Header& layer);

}  // namespace poolcheck::scan
