/* What instruments on the cars show at a race's current frame: for sound, gauges and a garage. A
 * replay of physics 1 has no wheels to read, and no electric motor. */
#ifndef PITWALL_C_READINGS_H
#define PITWALL_C_READINGS_H

#include "pitwall/c/race.h"

/* A tire or a roller. */
typedef struct PitwallWheel {
  int32_t part;    /* As in its piece. */
  float speed_mps; /* Of its rim, against the car. A tire's is negative in reverse. */
  float load_n;
} PitwallWheel;

typedef struct PitwallMotor {
  uint32_t electric; /* If not, the rest are 0. */
  float rpm;
  float current_a; /* The frame's mean. It is negative while the car outruns the motor. */
  float volts;
  float charge_left; /* Of its cells' capacity, from 0 to 1. */
  float temperature_c;
} PitwallMotor;

/* Those of one seat's car, in the order of their names. */
PITWALL_API uint32_t pitwall_race_wheels(const PitwallRace* race, uint32_t seat, PitwallWheel* out,
                                         uint32_t size, uint32_t capacity);
/* By seat. */
PITWALL_API uint32_t pitwall_race_motors(const PitwallRace* race, PitwallMotor* out, uint32_t size,
                                         uint32_t capacity);

#endif
