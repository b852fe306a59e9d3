/* What every part of the C ABI shares. These rules keep it stable:
 *
 * - Functions, fields and enum values are only ever added, at the end. Expect values that you do
 *   not know.
 * - Each struct crosses with its size. The library touches no byte past that size, and a field
 *   that either side lacks is zero.
 * - Structs hold no pointers and no padding, so their layout is the same on every target.
 * - A function that lists things takes `out`, the size of one item and a capacity. It fills what
 *   fits and gives the whole count, so a capacity of 0 asks for the count. One that is named `take`
 *   gives how many it wrote, and keeps the rest for the next call.
 * - Text is UTF-8 and never null. It belongs to its handle, and lasts until that next changes.
 * - A null handle is harmless: it gives zero, null or empty text.
 * - Use a handle on one thread at a time. The library has no threads, clock or I/O of its own.
 *
 * Units are SI. Axes are right-handed with +Y up; a car's nose is -Z and its right is +X. */
#ifndef PITWALL_C_COMMON_H
#define PITWALL_C_COMMON_H

#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define PITWALL_VISIBLE __attribute__((visibility("default")))
#else
#define PITWALL_VISIBLE
#endif
#ifdef __cplusplus
#define PITWALL_API extern "C" PITWALL_VISIBLE
#else
#define PITWALL_API PITWALL_VISIBLE
#endif

/* Rises with each addition. */
enum { PITWALL_ABI_VERSION = 2 };
enum { PITWALL_FRAMES_PER_SECOND = 60 };
/* In place of a seat or a part. */
enum { PITWALL_NONE = -1 };

/* Boost, brake, jump and slam are presses. The next four are holds, which last until they are
 * released. */
enum PitwallSkill {
  PITWALL_BOOST,
  PITWALL_BRAKE,
  PITWALL_JUMP,
  PITWALL_SLAM,
  PITWALL_SWERVE_LEFT,
  PITWALL_SWERVE_RIGHT,
  PITWALL_STABILIZE,
  PITWALL_WEAPON
};

enum PitwallAction { PITWALL_PRESS, PITWALL_RELEASE, PITWALL_QUIT };

/* The enums that `pitwall_name` can put into words. */
enum PitwallNames {
  PITWALL_NAMES_SKILL,
  PITWALL_NAMES_ACTION,
  PITWALL_NAMES_EFFECT,
  PITWALL_NAMES_EVENT,
  PITWALL_NAMES_STATUS,
  PITWALL_NAMES_PIECE,
  PITWALL_NAMES_MATERIAL,
  PITWALL_NAMES_CERTAINTY,
  PITWALL_NAMES_PHASE,
  PITWALL_NAMES_VERDICT,
  PITWALL_NAMES_DRIVER,
  PITWALL_NAMES_CONNECTION
};

/* The library's PITWALL_ABI_VERSION. It serves any header of that version or an earlier one. */
PITWALL_API uint32_t pitwall_abi_version(void);
/* A value's name as Pitwall's JSON spells it; empty for a value that this library lacks. */
PITWALL_API const char* pitwall_name(int32_t names, int32_t value);

#endif
