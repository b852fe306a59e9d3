/* The colours and textures of a race's looks. They never change, and play no part in the race. The
 * terms are glTF's, and colours are linear, from 0 to 1. */
#ifndef PITWALL_C_ART_H
#define PITWALL_C_ART_H

#include "pitwall/c/race.h"

typedef struct PitwallColour {
  float r, g, b, a;
} PitwallColour;

enum PitwallWrap { PITWALL_WRAP_REPEAT, PITWALL_WRAP_CLAMP, PITWALL_WRAP_MIRROR };

typedef struct PitwallTexture {
  int32_t image;  /* An index into the race's images, or PITWALL_NONE for no texture. */
  int32_t wrap_u; /* PitwallWrap */
  int32_t wrap_v;
  uint32_t nearest; /* 1 if it is magnified without smoothing. */
} PitwallTexture;

enum PitwallAlphaMode { PITWALL_ALPHA_OPAQUE, PITWALL_ALPHA_MASK, PITWALL_ALPHA_BLEND };

/* The material of some of a piece's triangles. */
typedef struct PitwallSurface {
  PitwallColour colour; /* Multiply it by its texture, and by each vertex's colour. */
  PitwallColour emissive;
  float metallic;
  float roughness;
  int32_t alpha_mode; /* PitwallAlphaMode */
  float alpha_cutoff;
  uint32_t double_sided;
  uint32_t unlit;
  PitwallTexture colour_texture; /* The images of this and the next are in sRGB. */
  PitwallTexture emissive_texture;
  PitwallTexture normal_texture;
  PitwallTexture metallic_roughness_texture; /* Roughness in green, and metal in blue. */
} PitwallSurface;

/* In its piece's frame. */
typedef struct PitwallSurfaceVertex {
  PitwallVector position;
  PitwallVector normal;
  float u, v; /* From the top left of an image. */
  PitwallColour colour;
} PitwallSurfaceVertex;

enum PitwallImageFormat { PITWALL_IMAGE_PNG, PITWALL_IMAGE_JPEG };

typedef struct PitwallImage {
  int32_t format; /* PitwallImageFormat */
  uint32_t width; /* Each is at most 4,096. */
  uint32_t height;
} PitwallImage;

/* If a piece has any, they are its whole look: draw them in place of its mesh. */
PITWALL_API uint32_t pitwall_race_surfaces(const PitwallRace* race, uint32_t piece,
                                           PitwallSurface* out, uint32_t size, uint32_t capacity);
/* Each three vertices are a triangle, anticlockwise as seen from outside. */
PITWALL_API uint32_t pitwall_race_surface_mesh(const PitwallRace* race, uint32_t piece,
                                               uint32_t surface, PitwallSurfaceVertex* out,
                                               uint32_t size, uint32_t capacity);
/* Each different image of the track and the cars, once. */
PITWALL_API uint32_t pitwall_race_images(const PitwallRace* race, PitwallImage* out, uint32_t size,
                                         uint32_t capacity);
/* Copies what fits of the PNG or JPEG file, and gives its whole size. It may come from another
 * player: its size in pixels has been checked, but it may fail to decode. */
PITWALL_API uint32_t pitwall_race_image_file(const PitwallRace* race, uint32_t image, uint8_t* out,
                                             uint32_t capacity);

#endif
