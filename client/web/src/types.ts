// Units are SI. Axes are right-handed with +Y up, as in three.js; a car's nose is -Z.

export type Vector = [x: number, y: number, z: number];
export type Rotation = [x: number, y: number, z: number, w: number];

export const framesPerSecond = 60;

/** The first four are presses. The others are holds, which last until they are released. */
export const skills = [
  'boost', 'brake', 'jump', 'slam', 'swerve_left', 'swerve_right', 'stabilize', 'weapon',
] as const;
export type Skill = (typeof skills)[number];

export function isHold(skill: Skill): boolean {
  return skills.indexOf(skill) >= skills.indexOf('swerve_left');
}

export type Material =
  | 'custom' | 'rubber' | 'pe' | 'abs' | 'aluminium' | 'steel' | 'carbon'
  | 'asphalt' | 'concrete' | 'dirt' | 'grass' | 'snow' | 'ice';

export interface RaceState {
  /** 16 hexadecimal digits, as the server prints it. */
  hash: string;
  /** How many frames have been run. */
  frame: number;
  /** Since this round's green light; negative in the countdown. */
  clockFrames: number;
  /** From 0. */
  round: number;
  rounds: number;
  laps: number;
  closed: boolean;
  over: boolean;
  /** Whether this is a guess that the server has yet to confirm. */
  predicted: boolean;
}

export interface Car {
  /** With penalties; null until it has finished. */
  timeS: number | null;
  position: Vector;
  rotation: Rotation;
  velocity: Vector;
  /** False while it is home, out, or waiting to respawn. */
  onCourse: boolean;
  /** From 1; 0 once every player has quit. */
  rank: number;
  status: 'running' | 'finished' | 'disabled' | 'quit' | 'out';
  /** Completed. */
  laps: number;
  /** From 0 at the start line to 1 at the finish. */
  progress: number;
  respawns: number;
  points: number;
  charge: number;
  fullCharge: number;
  held: Skill[];
  /** The skills whose press would act now. */
  ready: Skill[];
  /** Of its most damaged part, from 0 to 1. */
  damage: number;
  /** 0 if the rules have no teams. */
  teamRank: number;
  teamPoints: number;
  /** Of the motor, from 0 to 1, at which it overheats. */
  heat: number;
  /** It cannot boost or swerve until it has cooled. */
  overheated: boolean;
  /** It runs in that of another car. */
  slipstream: boolean;
}

/** One rigid thing to draw. It keeps its index for the whole race. */
export interface Piece {
  name: string;
  /** The first three never move. */
  kind:
    | 'road' | 'wall' | 'scenery' | 'obstacle' | 'dart'
    | 'chassis' | 'body' | 'tire' | 'motor' | 'battery' | 'roller' | 'chip' | 'weapon';
  material: Material;
  seat: number | null;
  /** Its index among its car's parts. */
  part: number | null;
  /** Whether its designer gave it a look apart from its colliders. */
  hasLook: boolean;
}

/** A part that the rules' class allows. */
export interface ClassPart extends Pick<Piece, 'name' | 'kind' | 'material'> {
  /** Null if it follows from the part's shapes and density. */
  mass: number | null;
  toughnessJ: number;
  /** This and the next are a simple motor's. */
  driveImpulseNs: number;
  surfaceTopSpeedMps: number;
  /** A battery's. */
  charge: number;
  /** A chip's. */
  skills: Skill[];
}

export interface PieceState {
  position: Vector;
  rotation: Rotation;
  visible: boolean;
  /** From 0 to 1, at which it is broken. */
  damage: number;
}

/** Each three vertices are a triangle, anticlockwise as seen from outside. */
export interface Mesh {
  positions: Float32Array;
  normals: Float32Array;
}

/** A straight cut across the road. A loop's last lies on its first. */
export interface Section {
  centre: Vector;
  right: Vector;
  up: Vector;
  width: number;
  wallHeight: number;
  distance: number;
  surface: Material;
  wall: Material;
  /** An index into `Race.branches`, whose distances are from the fork; null on the main route. */
  branch: number | null;
  /** No road leads to the next section. */
  gap: boolean;
  /** Some of that wall is missing before the next section. */
  openLeft: boolean;
  openRight: boolean;
}

/** A place that the rules use. It lies on the road, with -Z along it. */
export interface Mark {
  kind: 'checkpoint' | 'grid' | 'respawn';
  position: Vector;
  rotation: Rotation;
  /** Of the road there. */
  width: number;
  /** Whether the track's designer set it. */
  declared: boolean;
}

export interface Contact {
  position: Vector;
  /** From b to a. */
  normal: Vector;
  force: number;
  /** Null for the track. */
  seatA: number | null;
  seatB: number | null;
}

export interface RaceEvent {
  frame: number;
  seat: number;
  /** From `fell` on, all but `out` are mishaps. Each means a respawn, unless `out` follows it at once. */
  kind:
    | 'lap' | 'finish' | 'quit' | 'hit' | 'broke' | 'disabled'
    | 'fell' | 'upturned' | 'wrong_way' | 'stuck' | 'out' | 'off_course';
  /** The seat that dealt the blow. */
  by: number | null;
  part: number | null;
  damageJ: number;
  /** One that is predicted comes again later: `foreseen` if it happened, else `withdrawn`. */
  certainty: 'confirmed' | 'predicted' | 'foreseen' | 'withdrawn';
}

/** An input that the server applied. */
export interface Input {
  frame: number;
  /** Earlier than `frame` if it came late. */
  askedFrame: number;
  seat: number;
  action: 'press' | 'release' | 'quit';
  skill: Skill;
  effect:
    | 'acted' | 'no_such_skill' | 'battery_empty' | 'part_broken' | 'race_not_started'
    | 'not_racing' | 'not_ready' | 'in_the_air' | 'already_held' | 'not_held';
}

/** How one seat ended the match, by the server's word. */
export interface Result extends Pick<
  Car, 'timeS' | 'rank' | 'status' | 'laps' | 'progress' | 'respawns' | 'points' | 'teamRank' | 'teamPoints'
> {
  seat: number;
  damageDealtJ: number;
}

/** Names come from other players: show them as text, never as markup. */
export interface Seat {
  carName: string;
  playerId: string;
  /** Empty if the rules have no teams. */
  team: string;
}

export interface RosterSeat extends Seat {
  /** Whether its player is connected. */
  present: boolean;
  /** Whether the server plays it. */
  bot: boolean;
}

/** Who is in a lobby, and what they will race. */
export interface Roster {
  trackName: string;
  rulesName: string;
  seats: RosterSeat[];
}

export interface ClientStatus {
  /** The server's, once the match has ended. */
  endHash: string;
  phase: 'greeting' | 'lobby' | 'loading' | 'racing' | 'ended' | 'refused' | 'failed';
  /** Whether the phase is final. */
  done: boolean;
  /** Whether the match ended before its race did. */
  aborted: boolean;
  /** Null for a spectator, and until it is seated. */
  seat: number | null;
  /** How many confirmed frames it has run. */
  frame: number;
  /** The frame that a press would ask for. */
  inputFrame: number;
  /** From 0 to 1: how far the clock is between the last two frames. */
  blend: number;
  roundTripS: number;
  hashesChecked: number;
  desyncs: number;
  rollbacks: number;
  inputsApplied: number;
  inputsLate: number;
  inputsRefused: number;
  /** Neither applied nor refused yet. */
  inputsWaiting: number;
  /** How long the server has owed a word. After a few seconds, take the stream for dead. */
  silenceS: number;
  /**
   * What to tell the player when the race stands still: `reconnecting` once the stream has ended or
   * has been silent for a second, and `paused` while the server holds the race, as after a restart.
   */
  connection: 'connected' | 'reconnecting' | 'paused';
  /** The countdown of a pause. Null until the server knows when the race goes on. */
  resumesInS: number | null;
  /** From the first rank down, once the match has ended, even for a client that came back after. */
  results: Result[];
  /** For programs, as in `update_required`. */
  refusal: string;
  /** For people: why it was refused, failed or was aborted. */
  problem: string;
}

export interface ReplayStatus {
  /** Where the simulation stopped, once there is a verdict. */
  hash: string;
  verdict: 'pending' | 'holds' | 'mismatch' | 'incomplete' | 'unusable' | 'untrusted';
  /** That the file claims. */
  frames: number;
  /** The last frame that can be shown. */
  verifiedFrames: number;
  failedFrame: number | null;
  /** Whether keys were given, and only they signed it. */
  signerChecked: boolean;
  signerIds: string[];
  /** In decimal, as it may not fit a number. */
  seed: string;
  /** Of the baked track, and of each seat's baked car, in hexadecimal. */
  trackSha256: string;
  carSha256s: string[];
  /** Why it does not hold. */
  reason: string;
  /** Why its match was aborted, if it was. */
  abortReason: string;
}
