/* What a race's track does to cars. A body on a timed path is an obstacle among the pieces. */
#ifndef PITWALL_C_ZONES_H
#define PITWALL_C_ZONES_H

#include "pitwall/c/race.h"

/* Its vectors are in the axes of its cuts: +X right, +Y up and -Z forward. */
typedef struct PitwallZone {
  PitwallVector push;     /* m/s2 */
  float magnet;           /* m/s2, toward its middle. A magnetic road has a push down instead. */
  float top_speed;        /* m/s: those two add no speed beyond this. */
  PitwallVector wind;     /* m/s */
  float drag;             /* 1/s: how fast a body takes on the wind's velocity. */
  PitwallVector conveyor; /* m/s: the velocity of the floor. */
  float grip;             /* A factor on friction with the floor. */
  uint32_t recharge;      /* Charge each second. */
  float repair;           /* J each second, for each damaged part. */
  uint32_t out;           /* 1 if a car that enters it has left the course. */
} PitwallZone;

/* A rectangle across a zone. The zone is the space between each cut and the next. */
typedef struct PitwallZoneCut {
  PitwallVector position; /* Of its middle, in the world. */
  PitwallRotation rotation;
  float width;
  float height;
} PitwallZoneCut;

/* These never change. Zones come in the order of their names. */
PITWALL_API uint32_t pitwall_race_zones(const PitwallRace* race, PitwallZone* out, uint32_t size,
                                        uint32_t capacity);
PITWALL_API uint32_t pitwall_race_zone_cuts(const PitwallRace* race, uint32_t zone,
                                            PitwallZoneCut* out, uint32_t size, uint32_t capacity);
PITWALL_API const char* pitwall_race_zone_name(const PitwallRace* race, uint32_t zone);
PITWALL_API void pitwall_race_gravity(const PitwallRace* race, PitwallVector* out, uint32_t size);

/* 1 if the seat's car is in the zone at the race's current frame. */
PITWALL_API uint32_t pitwall_race_in_zone(const PitwallRace* race, uint32_t seat, uint32_t zone);

#endif
