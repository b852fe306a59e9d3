#pragma once

#include <functional>

#include "client/drawing/drawing.hpp"

// Each gives the corners of triangles one at a time, in the piece's frame.
namespace pitwall::abi {

using VertexSink = std::function<void(const PitwallVertex&)>;

void cut_shapes(std::span<const Shape> shapes, const VertexSink& take);
/// Its bare shapes and its art, or else its colliders.
void cut_look(const Piece& piece, const VertexSink& take);
void cut_surface(const Piece& piece, std::size_t surface,
                 const std::function<void(const PitwallSurfaceVertex&)>& take);

}  // namespace pitwall::abi
