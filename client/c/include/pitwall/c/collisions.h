/* Collisions between cars that do no damage, and so are no event. A dispute report has the same. */
#ifndef PITWALL_C_COLLISIONS_H
#define PITWALL_C_COLLISIONS_H

#include "pitwall/c/client.h"
#include "pitwall/c/replay.h"

/* Blows between two cars that come within half a second of each other are one collision. */
typedef struct PitwallCollision {
  uint32_t frame;
  uint32_t seat_a; /* The lower. */
  uint32_t seat_b;
  float energy_j; /* What its first frame took from their motion. */
} PitwallCollision;

/* Those of the frames that have been verified, in order. */
PITWALL_API uint32_t pitwall_replay_collisions(const PitwallReplay* replay, PitwallCollision* out,
                                               uint32_t size, uint32_t capacity);
/* Those of the confirmed race, taken as events are. */
PITWALL_API uint32_t pitwall_client_take_collisions(PitwallClient* client, PitwallCollision* out,
                                                    uint32_t size, uint32_t capacity);

#endif
