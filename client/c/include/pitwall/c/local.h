/* A race with no server, which its host steps: for practice, ghosts and tools. Nobody vouches for
 * it, so take a ranked time only from a paced server.
 *
 * A function that can fail gives 0 and changes nothing, and `pitwall_local_problem` says why. */
#ifndef PITWALL_C_LOCAL_H
#define PITWALL_C_LOCAL_H

#include "pitwall/c/client.h"

typedef struct PitwallLocal PitwallLocal;

enum { PITWALL_MAX_STEP_INPUTS = 128 };

enum PitwallLocalOption {
  PITWALL_LOCAL_TRACK, /* Baked. It must be set. */
  PITWALL_LOCAL_RULES, /* Baked. If it is not set, the built-in `battle`. */
  PITWALL_LOCAL_GRID   /* A byte for each seat, from the front slot back. Else the seed draws it. */
};

/* Who plays a seat. The host gives a player's inputs; the others are as in `pitwall race`. */
enum PitwallDriver {
  PITWALL_DRIVER_PLAYER,
  PITWALL_DRIVER_BOT, /* The expert. */
  PITWALL_DRIVER_RANDOM,
  PITWALL_DRIVER_NOVICE,
  PITWALL_DRIVER_AMATEUR
};

typedef struct PitwallLocalSetup {
  uint64_t seed; /* Draws the grid and the bots' play. */
  uint32_t laps;
  uint32_t rounds;
} PitwallLocalSetup;

/* Set a track, add each seat's car, and start. The bytes are copied, and checked at the start. */
PITWALL_API PitwallLocal* pitwall_local_new(void);
PITWALL_API void pitwall_local_free(PitwallLocal* local);
PITWALL_API uint32_t pitwall_local_set(PitwallLocal* local, int32_t option, const uint8_t* bytes,
                                       uint32_t size);
PITWALL_API uint32_t pitwall_local_add_car(PitwallLocal* local, const uint8_t* baked, uint32_t size,
                                           int32_t driver);
PITWALL_API uint32_t pitwall_local_start(PitwallLocal* local, const PitwallLocalSetup* setup,
                                         uint32_t size);
/* Why the last call that failed did so. */
PITWALL_API const char* pitwall_local_problem(const PitwallLocal* local);

/* Null until it has started. */
PITWALL_API const PitwallRace* pitwall_local_race(const PitwallLocal* local);
/* Runs one frame, unless the race is over. It reads the seat, action and skill of each input, and
 * refuses one for a seat that is not a player's. */
PITWALL_API uint32_t pitwall_local_step(PitwallLocal* local, const PitwallInput* inputs,
                                        uint32_t size, uint32_t count);
/* Those of the last frame that ran, the bots' too. None after a restore. */
PITWALL_API uint32_t pitwall_local_inputs(const PitwallLocal* local, PitwallInput* out,
                                          uint32_t size, uint32_t capacity);
PITWALL_API uint32_t pitwall_local_events(const PitwallLocal* local, PitwallEvent* out,
                                          uint32_t size, uint32_t capacity);
/* From the first rank down, as they stand. */
PITWALL_API uint32_t pitwall_local_results(const PitwallLocal* local, PitwallResult* out,
                                           uint32_t size, uint32_t capacity);

/* Copies what fits, and gives the whole size. A save holds the race, its bots and its inputs so
 * far. It restores on any platform, into any race that has the same setup. */
PITWALL_API uint32_t pitwall_local_save(PitwallLocal* local, uint8_t* out, uint32_t capacity);
PITWALL_API uint32_t pitwall_local_restore(PitwallLocal* local, const uint8_t* saved,
                                           uint32_t size);
/* The race so far as a replay, which is unsigned and names no match or player. It copies what fits,
 * and gives the whole size. The first call after a change runs the race again from its start. */
PITWALL_API uint32_t pitwall_local_replay(PitwallLocal* local, uint8_t* out, uint32_t capacity);

#endif
