/* A race to draw: its geometry once, and its state for each frame. */
#ifndef PITWALL_C_RACE_H
#define PITWALL_C_RACE_H

#include "pitwall/c/common.h"

/* Lent by a client, a replay or a local race. It follows its owner, and lives as long. */
typedef struct PitwallRace PitwallRace;

typedef struct PitwallVector {
  float x, y, z;
} PitwallVector;

typedef struct PitwallRotation {
  float x, y, z, w;
} PitwallRotation;

typedef struct PitwallRaceState {
  uint64_t hash;
  uint32_t frame;       /* How many frames have been run. */
  int32_t clock_frames; /* Since this round's green light; negative in the countdown. */
  uint32_t round;       /* From 0. */
  uint32_t rounds;
  uint32_t laps;
  uint32_t closed;    /* 1 if the track is a loop. */
  uint32_t over;      /* 1 once the last round has ended. */
  uint32_t predicted; /* 1 if this is a guess that the server has yet to confirm. */
} PitwallRaceState;

enum PitwallStatus {
  PITWALL_STATUS_RUNNING,
  PITWALL_STATUS_FINISHED,
  PITWALL_STATUS_DISABLED,
  PITWALL_STATUS_QUIT,
  PITWALL_STATUS_OUT
};

typedef struct PitwallCar {
  double time_s; /* With penalties; negative until it has finished. */
  PitwallVector position;
  PitwallRotation rotation;
  PitwallVector velocity;
  uint32_t on_course; /* 0 while it is home, out, or waiting to respawn. */
  uint32_t rank;      /* From 1; 0 once every player has quit. */
  int32_t status;     /* PitwallStatus */
  uint32_t laps;      /* Completed. */
  float progress;     /* From 0 at the start line to 1 at the finish. */
  uint32_t respawns;
  uint32_t points;
  uint32_t charge; /* What is left in the battery. */
  uint32_t full_charge;
  uint32_t held;      /* Bit `1 << skill` for each hold that is on. */
  uint32_t ready;     /* Bit `1 << skill` for each skill whose press would act now. */
  float damage;       /* Of its most damaged part, from 0 to 1. */
  uint32_t team_rank; /* 0 if the rules have no teams. */
  uint32_t team_points;
  double heat;         /* Of the motor, from 0 to 1, at which it overheats. */
  uint32_t overheated; /* It cannot boost or swerve until it has cooled. */
  uint32_t slipstream; /* It runs in that of another car. */
} PitwallCar;

enum PitwallPieceKind {
  PITWALL_PIECE_ROAD,
  PITWALL_PIECE_WALL,
  PITWALL_PIECE_SCENERY, /* This and the two above never move. */
  PITWALL_PIECE_OBSTACLE,
  PITWALL_PIECE_DART,
  PITWALL_PIECE_CHASSIS,
  PITWALL_PIECE_BODY,
  PITWALL_PIECE_TIRE,
  PITWALL_PIECE_MOTOR,
  PITWALL_PIECE_BATTERY,
  PITWALL_PIECE_ROLLER,
  PITWALL_PIECE_CHIP,
  PITWALL_PIECE_WEAPON
};

enum PitwallMaterial {
  PITWALL_MATERIAL_CUSTOM,
  PITWALL_MATERIAL_RUBBER,
  PITWALL_MATERIAL_PE,
  PITWALL_MATERIAL_ABS,
  PITWALL_MATERIAL_ALUMINIUM,
  PITWALL_MATERIAL_STEEL,
  PITWALL_MATERIAL_CARBON,
  PITWALL_MATERIAL_ASPHALT,
  PITWALL_MATERIAL_CONCRETE,
  PITWALL_MATERIAL_DIRT,
  PITWALL_MATERIAL_GRASS,
  PITWALL_MATERIAL_SNOW,
  PITWALL_MATERIAL_ICE
};

/* One rigid thing to draw. A piece keeps its index for the whole race. */
typedef struct PitwallPiece {
  int32_t kind;      /* PitwallPieceKind */
  int32_t material;  /* PitwallMaterial */
  int32_t seat;      /* Whose car it belongs to, or PITWALL_NONE. */
  int32_t part;      /* Its index among that car's parts, or PITWALL_NONE. */
  uint32_t has_look; /* 1 if its designer gave it a look apart from its colliders. */
} PitwallPiece;

typedef struct PitwallPieceState {
  PitwallVector position; /* In the world. */
  PitwallRotation rotation;
  uint32_t visible;
  float damage; /* From 0 to 1, at which it is broken. */
} PitwallPieceState;

enum PitwallMeshKind { PITWALL_MESH_LOOK, PITWALL_MESH_COLLIDERS };

/* In its piece's frame. */
typedef struct PitwallVertex {
  PitwallVector position;
  PitwallVector normal;
} PitwallVertex;

/* A straight cut across the road. A loop's last lies on its first. */
typedef struct PitwallSection {
  PitwallVector centre;
  PitwallVector right;
  PitwallVector up;
  float width;
  float wall_height;
  float distance;  /* From the start line. */
  int32_t surface; /* PitwallMaterial, up to the next section. */
  int32_t wall;
  int32_t branch; /* From 0, or PITWALL_NONE on the main route. Its distances are from its fork. */
  uint32_t gap;   /* 1 if no road leads to the next section. */
  uint32_t open_left; /* 1 if some of that wall is missing before the next section. */
  uint32_t open_right;
} PitwallSection;

enum PitwallMarkKind { PITWALL_MARK_CHECKPOINT, PITWALL_MARK_GRID, PITWALL_MARK_RESPAWN };

/* A place that the rules use. It lies on the road, with -Z along it. */
typedef struct PitwallMark {
  int32_t kind; /* PitwallMarkKind */
  PitwallVector position;
  PitwallRotation rotation;
  float width;       /* Of the road there. */
  uint32_t declared; /* 1 if the track's designer set it. */
} PitwallMark;

typedef struct PitwallContact {
  PitwallVector position;
  PitwallVector normal; /* From b to a. */
  float force;          /* Along the normal. */
  int32_t seat_a;       /* Or PITWALL_NONE for the track. */
  int32_t seat_b;
} PitwallContact;

/* A part that the rules' class allows. */
typedef struct PitwallClassPart {
  int32_t kind;     /* PitwallPieceKind */
  int32_t material; /* PitwallMaterial */
  float mass;       /* Negative if it follows from the part's shapes and density. */
  float toughness_j;
  float drive_impulse_ns; /* This and the next are a simple motor's. */
  float surface_top_speed_mps;
  uint32_t charge; /* A battery's. */
  uint32_t skills; /* A chip's: bit `1 << skill` for each. */
} PitwallClassPart;

enum PitwallRaceText {
  PITWALL_TEXT_MATCH_ID,
  PITWALL_TEXT_TRACK_NAME,
  PITWALL_TEXT_CAR_NAME,   /* By seat. */
  PITWALL_TEXT_PLAYER_ID,  /* By seat. */
  PITWALL_TEXT_PIECE_NAME, /* By piece. */
  PITWALL_TEXT_RULES_NAME,
  PITWALL_TEXT_RULES_SHA256, /* In hexadecimal. Empty for a replay of physics 1. */
  PITWALL_TEXT_TEAM_NAME     /* By seat. Empty if the rules have no teams. */
};

enum PitwallEventKind {
  PITWALL_EVENT_LAP,
  PITWALL_EVENT_FINISH,
  PITWALL_EVENT_QUIT,
  PITWALL_EVENT_HIT,
  PITWALL_EVENT_BROKE,
  PITWALL_EVENT_DISABLED,
  PITWALL_EVENT_FELL, /* This and the next three are mishaps. */
  PITWALL_EVENT_UPTURNED,
  PITWALL_EVENT_WRONG_WAY,
  PITWALL_EVENT_STUCK,
  PITWALL_EVENT_OUT, /* It follows a mishap for which the rules give no respawn. */
  PITWALL_EVENT_OFF_COURSE
};

/* An event that is predicted comes again later, as foreseen or withdrawn. */
enum PitwallCertainty {
  PITWALL_CONFIRMED,
  PITWALL_PREDICTED,
  PITWALL_FORESEEN, /* Confirmed, and given before as predicted. */
  PITWALL_WITHDRAWN /* Given before as predicted, and it did not happen. */
};

typedef struct PitwallEvent {
  uint32_t frame;
  int32_t seat;
  int32_t kind; /* PitwallEventKind */
  int32_t by;   /* The seat that dealt the blow, or PITWALL_NONE. */
  int32_t part; /* What was hit or broke, or PITWALL_NONE. */
  float damage_j;
  int32_t certainty; /* PitwallCertainty */
} PitwallEvent;

/* What an input did, or why it did nothing. */
enum PitwallEffect {
  PITWALL_EFFECT_ACTED,
  PITWALL_EFFECT_NO_SUCH_SKILL,
  PITWALL_EFFECT_BATTERY_EMPTY,
  PITWALL_EFFECT_PART_BROKEN,
  PITWALL_EFFECT_RACE_NOT_STARTED,
  PITWALL_EFFECT_NOT_RACING,
  PITWALL_EFFECT_NOT_READY,
  PITWALL_EFFECT_IN_THE_AIR,
  PITWALL_EFFECT_ALREADY_HELD,
  PITWALL_EFFECT_NOT_HELD
};

/* An input that the server applied. */
typedef struct PitwallInput {
  uint32_t frame;
  uint32_t asked_frame; /* Earlier than `frame` if it came late. */
  int32_t seat;
  int32_t action; /* PitwallAction */
  int32_t skill;  /* PitwallSkill */
  int32_t effect; /* PitwallEffect */
} PitwallInput;

/* These never change. */
PITWALL_API uint32_t pitwall_race_pieces(const PitwallRace* race, PitwallPiece* out, uint32_t size,
                                         uint32_t capacity);
/* Each three vertices are a triangle, anticlockwise as seen from outside. Draw both sides of a
 * piece that does not move. A piece without a look gives its colliders for either `mesh_kind`. */
PITWALL_API uint32_t pitwall_race_mesh(const PitwallRace* race, uint32_t piece, int32_t mesh_kind,
                                       PitwallVertex* out, uint32_t size, uint32_t capacity);
PITWALL_API uint32_t pitwall_race_route(const PitwallRace* race, PitwallSection* out, uint32_t size,
                                        uint32_t capacity);
/* The sections of each branch in turn, from its fork to its join. */
PITWALL_API uint32_t pitwall_race_branches(const PitwallRace* race, PitwallSection* out,
                                           uint32_t size, uint32_t capacity);
/* The checkpoints, then any grid and respawn places that the track sets. None in physics 1. */
PITWALL_API uint32_t pitwall_race_marks(const PitwallRace* race, PitwallMark* out, uint32_t size,
                                        uint32_t capacity);
/* A number of this match's rules, by its path in a rules file: `skills.boost.frames`. A switch, or
 * a group such as `skills.boost`, is 0 or 1. Negative for a rule that is unknown or not in force.
 */
PITWALL_API double pitwall_race_rule(const PitwallRace* race, const char* path);
/* The rules' `points` for each rank, from the first. None if the rules leave them to the default.
 */
PITWALL_API uint32_t pitwall_race_points(const PitwallRace* race, uint32_t* out, uint32_t size,
                                         uint32_t capacity);
/* The rules' `class.parts`. If any is of some kind, a car's parts of that kind must be among them.
 */
PITWALL_API uint32_t pitwall_race_class_parts(const PitwallRace* race, PitwallClassPart* out,
                                              uint32_t size, uint32_t capacity);
PITWALL_API const char* pitwall_race_class_part_name(const PitwallRace* race, uint32_t part);
/* Names come from other players: show them as text, never as markup. */
PITWALL_API const char* pitwall_race_text(const PitwallRace* race, int32_t text, uint32_t index);

/* These are of the race's current frame. */
PITWALL_API void pitwall_race_state(const PitwallRace* race, PitwallRaceState* out, uint32_t size);
/* By seat. */
PITWALL_API uint32_t pitwall_race_cars(const PitwallRace* race, PitwallCar* out, uint32_t size,
                                       uint32_t capacity);
/* By piece. */
PITWALL_API uint32_t pitwall_race_piece_states(const PitwallRace* race, PitwallPieceState* out,
                                               uint32_t size, uint32_t capacity);
PITWALL_API uint32_t pitwall_race_contacts(const PitwallRace* race, PitwallContact* out,
                                           uint32_t size, uint32_t capacity);

#endif
