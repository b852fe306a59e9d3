/* One player or spectator of one match. The host owns the socket and the clock. Each time round its
 * loop it hands over what has arrived and the player's input, calls `pitwall_client_update`, and
 * sends what `pitwall_client_take_output` gives. */
#ifndef PITWALL_C_CLIENT_H
#define PITWALL_C_CLIENT_H

#include "pitwall/c/race.h"

typedef struct PitwallClient PitwallClient;

enum PitwallClientFlags {
  PITWALL_SPECTATE = 1,      /* Only watch. With an open lobby it needs no ticket. */
  PITWALL_NO_PREDICTION = 2, /* Simulate confirmed frames only. */
  PITWALL_DATAGRAMS = 4      /* The host also carries UDP. */
};

enum PitwallClientOption {
  PITWALL_OPTION_MATCH_ID,  /* Text: the match to spectate, if not the newest. */
  PITWALL_OPTION_BAKED_CAR, /* The player's own car, from `pitwall bake`. */
  PITWALL_OPTION_CONTENT    /* One PITWALL_FILE_CONTENT of an earlier match, to save fetching it. */
};

enum PitwallPhase {
  PITWALL_PHASE_GREETING,
  PITWALL_PHASE_LOBBY,
  PITWALL_PHASE_LOADING,
  PITWALL_PHASE_RACING,
  PITWALL_PHASE_ENDED,
  PITWALL_PHASE_REFUSED,
  PITWALL_PHASE_FAILED /* The server's bytes made no sense. */
};

/* What to tell the player when the race stands still. */
enum PitwallConnection {
  PITWALL_CONNECTION_CONNECTED,
  PITWALL_CONNECTION_RECONNECTING, /* The stream has ended, or has been silent for a second. */
  PITWALL_CONNECTION_PAUSED        /* The server holds the race, as after a restart. */
};

typedef struct PitwallClientStatus {
  uint64_t end_hash;    /* The server's, once the match has ended. */
  int32_t phase;        /* PitwallPhase */
  uint32_t done;        /* 1 in a phase that is final. */
  uint32_t aborted;     /* 1 if the match ended before its race did. */
  int32_t seat;         /* PITWALL_NONE for a spectator, and until it is seated. */
  uint32_t frame;       /* How many confirmed frames it has run. */
  uint32_t input_frame; /* The frame that a press would ask for. */
  float blend;          /* From 0 to 1: how far the clock is between the last two frames. */
  float round_trip_s;
  uint32_t hashes_checked;
  uint32_t desyncs;
  uint32_t rollbacks;
  uint32_t inputs_applied;
  uint32_t inputs_late;
  uint32_t inputs_refused;
  uint32_t datagrams_offered;
  uint32_t datagrams_work;
  uint32_t datagram_port; /* 0 for the port that was dialled, if that was the TCP one; */
  uint32_t listen_port;   /* if it was the web port, this one. */
  float silence_s;        /* How long the server has owed a word. After a few seconds, reconnect. */
  uint32_t inputs_waiting; /* Neither applied nor refused yet. */
  int32_t connection;      /* PitwallConnection */
  float resumes_in_s;      /* The countdown of a pause; negative while there is none. */
} PitwallClientStatus;

/* How one seat ended the match, by the server's word. */
typedef struct PitwallResult {
  double time_s; /* With penalties; negative unless it finished. */
  int32_t seat;
  uint32_t rank;  /* From 1; 0 if every player quit. */
  int32_t status; /* PitwallStatus */
  uint32_t laps;  /* Completed. */
  float progress; /* From 0 at the start line to 1 at the finish. */
  uint32_t respawns;
  uint32_t points;
  float damage_dealt_j;
  uint32_t team_rank; /* 0 if the rules have no teams. */
  uint32_t team_points;
} PitwallResult;

typedef struct PitwallRosterSeat {
  uint32_t present; /* 1 if its player is connected. */
  uint32_t bot;     /* 1 if the server plays it. */
} PitwallRosterSeat;

enum PitwallClientText {
  PITWALL_TEXT_REFUSAL,       /* For programs, as in `update_required`. */
  PITWALL_TEXT_PROBLEM,       /* For people: why it was refused, failed or was aborted. */
  PITWALL_TEXT_REJOIN_TICKET, /* A secret with which a new client takes this seat again. */
  PITWALL_TEXT_DATAGRAM_HOST, /* Empty for the host that was dialled. */
  /* These are empty until the match moves to another server. From then on, connect there. */
  PITWALL_TEXT_MOVED_HOST,
  PITWALL_TEXT_MOVED_PORT,
  PITWALL_TEXT_MOVED_URL,    /* The same two, as `tcp://` or `tls://`. */
  PITWALL_TEXT_MOVED_WEB_URL /* `ws://` or `wss://` */
};

enum PitwallClientFile {
  PITWALL_FILE_RECEIPTS,      /* For `pitwall verify --receipts`. */
  PITWALL_FILE_CONTENT,       /* By index, until one is empty: all that is baked. */
  PITWALL_FILE_DESYNC_CLIENT, /* After a desync, this and the next are for `pitwall diff`. */
  PITWALL_FILE_DESYNC_SERVER
};

/* Without a `ticket` it joins the open lobby, and without a `car` the server picks one. Either may
 * be null. `car` is a name that the server knows or, if it has a `{`, the JSON of the player's own.
 * Gives null for a flag that this library lacks. */
PITWALL_API PitwallClient* pitwall_client_new(const char* ticket, const char* car, uint32_t flags);
/* Call it straight after `pitwall_client_new`. Gives 0 if it is too late, the option is unknown, or
 * a baked car is not one. */
PITWALL_API uint32_t pitwall_client_set(PitwallClient* client, int32_t option, const uint8_t* bytes,
                                        uint32_t size);
PITWALL_API void pitwall_client_free(PitwallClient* client);

/* Bytes from the TCP stream or the WebSocket, split anywhere. */
PITWALL_API void pitwall_client_receive(PitwallClient* client, const uint8_t* bytes, uint32_t size);
PITWALL_API void pitwall_client_receive_datagram(PitwallClient* client, const uint8_t* bytes,
                                                 uint32_t size);
/* Moves the race on to `now_s`, seconds on any steady clock. Call it at least 60 times a second. */
PITWALL_API void pitwall_client_update(PitwallClient* client, double now_s);
PITWALL_API uint32_t pitwall_client_take_output(PitwallClient* client, uint8_t* out,
                                                uint32_t capacity);
/* At most one for each update. One that does not fit is dropped; 1,500 bytes hold any. */
PITWALL_API uint32_t pitwall_client_take_datagram(PitwallClient* client, uint8_t* out,
                                                  uint32_t capacity);
/* Call it when the stream ends. If it gives 1, connect again and go on: the client keeps its seat
 * and its inputs. Try four times a second for two minutes, and call it again after each try that
 * fails. If 0, go on with updates until it is done. */
PITWALL_API uint32_t pitwall_client_reconnect(PitwallClient* client);

/* A hold lasts until its release. Both are ignored before the race begins. */
PITWALL_API void pitwall_client_press(PitwallClient* client, int32_t skill);
PITWALL_API void pitwall_client_release(PitwallClient* client, int32_t skill);
/* Gives up the seat for good. It is done at once, and needs its output sent once more. But a player
 * who is reconnecting is done only when a server has been told, so go on with the loop. */
PITWALL_API void pitwall_client_leave(PitwallClient* client);

/* Null until it is loaded. PITWALL_PREDICTED is the race to draw, in which the player's input shows
 * at once. PITWALL_CONFIRMED is the one to trust. */
PITWALL_API const PitwallRace* pitwall_client_race(const PitwallClient* client, int32_t certainty);
PITWALL_API void pitwall_client_status(const PitwallClient* client, PitwallClientStatus* out,
                                       uint32_t size);
/* From the first rank down, once the match has ended, even if the client has no race because it
 * came back after the end. Copies what fits, and gives the whole count. */
PITWALL_API uint32_t pitwall_client_results(const PitwallClient* client, PitwallResult* out,
                                            uint32_t size, uint32_t capacity);
/* By seat: the lobby as it is, or as it was last seen. Empty for one who came after it closed. */
PITWALL_API uint32_t pitwall_client_roster(const PitwallClient* client, PitwallRosterSeat* out,
                                           uint32_t size, uint32_t capacity);
/* `text` is a PitwallRaceText: the name of the track, the rules, or a seat's car, player or team.
 */
PITWALL_API const char* pitwall_client_roster_text(const PitwallClient* client, int32_t text,
                                                   uint32_t seat);
/* 1 if that seat's player is connected. */
PITWALL_API uint32_t pitwall_client_present(const PitwallClient* client, int32_t seat);
PITWALL_API const char* pitwall_client_text(const PitwallClient* client, int32_t text);
/* Copies what fits, and gives the file's whole size. */
PITWALL_API uint32_t pitwall_client_file(const PitwallClient* client, int32_t file, uint32_t index,
                                         uint8_t* out, uint32_t capacity);

/* Each keeps the latest 4,096 that have not been taken. The inputs are those of every seat. */
PITWALL_API uint32_t pitwall_client_take_events(PitwallClient* client, PitwallEvent* out,
                                                uint32_t size, uint32_t capacity);
PITWALL_API uint32_t pitwall_client_take_inputs(PitwallClient* client, PitwallInput* out,
                                                uint32_t size, uint32_t capacity);

#endif
