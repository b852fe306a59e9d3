#pragma once

#include <common_generated.h>

#include "protocol/flat.hpp"
#include "protocol/match_content.hpp"

// The types of common.fbs, to and from ours.
namespace pitwall::flat {

using Constants = flatbuffers::Vector<Offset<wire::Constant>>;
using AppliedInputs = flatbuffers::Vector<const wire::AppliedInput*>;

wire::ContentRef pack(const ContentRef& ref);
Offset<Constants> pack(Builder& out, const std::vector<OfferedConstant>& constants);
Offset<AppliedInputs> pack(Builder& out, const std::vector<AppliedInput>& inputs);
Offset<wire::MatchSetup> pack(Builder& out, const MatchSetup& setup);
Offset<wire::MatchEnd> pack(Builder& out, const MatchEnd& end);

ContentRef unpack(const wire::ContentRef& ref);
std::vector<OfferedConstant> unpack(Unpacker& in, const Constants* constants);
std::vector<AppliedInput> unpack(Unpacker& in, const AppliedInputs* inputs);
MatchSetup unpack(Unpacker& in, const wire::MatchSetup& setup);
MatchEnd unpack(Unpacker& in, const wire::MatchEnd& end);

}  // namespace pitwall::flat
