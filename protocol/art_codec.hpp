#pragma once

#include <content_generated.h>

#include "pitwall/protocol/art.hpp"
#include "protocol/flat.hpp"

// A car or a track lists each of its images once, and its surfaces name them by index.
namespace pitwall {

template <class Table>
using BakedList = flatbuffers::Vector<flat::Offset<Table>>;

/// Where there is no art it writes nothing, so such content keeps its hash.
class ArtBaker {
 public:
  explicit ArtBaker(flat::Builder& out) : out_(out) {}

  flat::Offset<BakedList<wire::Surface>> surfaces(const Art* art);
  /// Those of all the surfaces so far.
  flat::Offset<BakedList<wire::Image>> images();

 private:
  wire::Texture texture(const ArtTexture& texture);

  flat::Builder& out_;
  std::vector<const ArtImage*> images_;
};

class ArtUnbaker {
 public:
  ArtUnbaker(flat::Unpacker& in, const ArtLimits& limits) : in_(in), tally_(limits) {}

  /// Call it first.
  void read_images(const BakedList<wire::Image>* baked);
  std::shared_ptr<const Art> read(const BakedList<wire::Surface>* baked);

  /// The first. Nothing more is read after it.
  [[nodiscard]] const MaybeError& error() const { return error_; }

 private:
  ArtMaterial material(const wire::Surface& baked);

  flat::Unpacker& in_;
  ArtTally tally_;
  std::vector<std::shared_ptr<const ArtImage>> images_;
  MaybeError error_;
};

}  // namespace pitwall
