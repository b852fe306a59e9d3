/* Verifies a replay a little at a time, and shows any frame that has been verified. */
#ifndef PITWALL_C_REPLAY_H
#define PITWALL_C_REPLAY_H

#include "pitwall/c/race.h"

typedef struct PitwallReplay PitwallReplay;

enum { PITWALL_KEY_BYTES = 32 };

enum PitwallVerdict {
  PITWALL_VERDICT_PENDING,
  PITWALL_VERDICT_HOLDS,
  PITWALL_VERDICT_MISMATCH,
  PITWALL_VERDICT_INCOMPLETE,
  PITWALL_VERDICT_UNUSABLE,
  PITWALL_VERDICT_UNTRUSTED /* It claims a match, and no key that was given vouches for it. */
};

/* What becomes of a replay that is unsigned, or that a key which was not given has signed. */
enum PitwallStrangers {
  PITWALL_STRANGERS_MISMATCH,  /* If no key is given, as the next. */
  PITWALL_STRANGERS_UNTRUSTED, /* Unless it claims no match, as a race run offline. */
  PITWALL_STRANGERS_ACCEPTED
};

enum PitwallPauseCause { PITWALL_PAUSE_CRASH, PITWALL_PAUSE_SUSPEND, PITWALL_PAUSE_MOVE };

/* The match stood still while it passed from one process to another. It is in nobody's time. */
typedef struct PitwallPause {
  uint32_t frame;       /* The frame that was open. */
  int32_t cause;        /* enum PitwallPauseCause */
  uint32_t duration_ms; /* With the countdown. */
} PitwallPause;

typedef struct PitwallReplayStatus {
  uint64_t hash;            /* Where the simulation stopped, once there is a verdict. */
  int32_t verdict;          /* PitwallVerdict */
  uint32_t frames;          /* That the file claims. */
  uint32_t verified_frames; /* The last frame that can be shown. */
  int32_t failed_frame;     /* Where it fails, or PITWALL_NONE. */
  uint32_t signers;         /* How many keys signed it. */
  uint32_t signer_checked;  /* 1 if keys were given, and only they signed it. */
  uint64_t seed;            /* That draws the grid. */
} PitwallReplayStatus;

enum PitwallReplayText {
  PITWALL_TEXT_REASON,       /* Why it does not hold. */
  PITWALL_TEXT_ABORT_REASON, /* Why its match was aborted, if it was. */
  PITWALL_TEXT_SIGNER_ID,    /* By index. */
  PITWALL_TEXT_TRACK_SHA256, /* Of the baked track, in hexadecimal. */
  PITWALL_TEXT_CAR_SHA256    /* Of the baked car, by seat. */
};

/* Copies the file. `keys` are the Ed25519 public keys that may have signed it, end to end; with
 * none, a replay that claims a match is untrusted. Never null: a file that cannot be read gets its
 * verdict. */
PITWALL_API PitwallReplay* pitwall_replay_open(const uint8_t* file, uint32_t size,
                                               const uint8_t* keys, uint32_t key_count);
/* The same, with a PitwallStrangers other than the first. */
PITWALL_API PitwallReplay* pitwall_replay_open_trusting(const uint8_t* file, uint32_t size,
                                                        const uint8_t* keys, uint32_t key_count,
                                                        int32_t strangers);
PITWALL_API void pitwall_replay_free(PitwallReplay* replay);

/* Verifies under a second more of the race, and gives the verdict. Call it until that is no longer
 * pending. */
PITWALL_API int32_t pitwall_replay_verify(PitwallReplay* replay);
/* Shows that frame, or the last that is verified. Gives the frame shown. */
PITWALL_API uint32_t pitwall_replay_seek(PitwallReplay* replay, uint32_t frame);

/* Null if the file describes no race that this library can run. */
PITWALL_API const PitwallRace* pitwall_replay_race(const PitwallReplay* replay);
PITWALL_API void pitwall_replay_status(const PitwallReplay* replay, PitwallReplayStatus* out,
                                       uint32_t size);
PITWALL_API const char* pitwall_replay_text(const PitwallReplay* replay, int32_t text,
                                            uint32_t index);
/* In order of frame. From `verified_frames` on, they are only the file's claims. */
PITWALL_API uint32_t pitwall_replay_events(const PitwallReplay* replay, PitwallEvent* out,
                                           uint32_t size, uint32_t capacity);
PITWALL_API uint32_t pitwall_replay_pauses(const PitwallReplay* replay, PitwallPause* out,
                                           uint32_t size, uint32_t capacity);
PITWALL_API uint32_t pitwall_replay_inputs(const PitwallReplay* replay, PitwallInput* out,
                                           uint32_t size, uint32_t capacity);

#endif
