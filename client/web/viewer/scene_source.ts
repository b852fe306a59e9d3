// Plays what server/workshop/scene_recording.cpp writes.
import type { Car, Contact, Frame, PieceState, RaceState, Rotation, Vector } from 'pitwall';
import type { Race } from '../common/race.js';
import { download, parseJson } from './faults.js';
import { openingBounds } from './framing.js';
import { drawingOf } from './scene_drawing.js';
import type { Drawing, DrawingOutline } from './scene_drawing.js';
import { FileSource } from './source.js';
import type { Badge } from './source.js';

interface Outline extends DrawingOutline, Pick<Race, 'seats'> {
  name: string;
  ground: boolean;
  closed: boolean;
  framesAsked: number;
  frames: { at: number; hash: string }[];
}

/** How many numbers each takes. */
const sizes = { car: 10, piece: 9, contact: 9 };

class Cursor {
  constructor(private numbers: Float32Array, private at: number) {}

  number(): number {
    return this.numbers[this.at++] ?? 0;
  }

  vector(): Vector {
    return [this.number(), this.number(), this.number()];
  }

  rotation(): Rotation {
    return [...this.vector(), this.number()];
  }

  seat(): number | null {
    const seat = this.number();
    return seat < 0 ? null : seat;
  }
}

/** A scene has no referee, so its cars stand in the order given. */
function readCar(from: Cursor, seat: number, damage: number): Car {
  return {
    position: from.vector(), rotation: from.rotation(), velocity: from.vector(), damage,
    timeS: null, onCourse: true, rank: seat + 1, status: 'running', laps: 0, progress: 0, respawns: 0,
    points: 0, charge: 0, fullCharge: 0, held: [], ready: [], teamRank: 0, teamPoints: 0,
    heat: 0, overheated: false, slipstream: false,
  };
}

function readPiece(from: Cursor): PieceState {
  return { position: from.vector(), rotation: from.rotation(), visible: from.number() !== 0, damage: from.number() };
}

function readContact(from: Cursor): Contact {
  return {
    position: from.vector(), normal: from.vector(), force: from.number(), seatA: from.seat(), seatB: from.seat(),
  };
}

/** A scene that the page's server has run. */
export class SceneSource extends FileSource {
  readonly race: Race;
  readonly last: number;
  readonly length: number;
  readonly growing = false;

  private constructor(bytes: Uint8Array, private outline: Outline, private numbers: Float32Array, drawing: Drawing) {
    super(outline.name, bytes);
    const { name, ground, seats } = outline;
    this.last = this.length = outline.frames.length - 1;
    this.race = {
      matchId: '', trackName: name, rulesName: '', rulesSha256: '', seats, marks: [], ...drawing,
      state: () => this.state(0),
      rule: () => null,
    };
    this.scene = { ground, bounds: openingBounds(this) };
  }

  static async open(): Promise<SceneSource> {
    const what = 'the scene';
    const [json, rest] = await Promise.all([download('scene.json', what), download('scene.bin', what)]);
    const [outline, data] = [parseJson(json, what) as Outline, rest.buffer];
    return new SceneSource(json, outline, new Float32Array(data), await drawingOf(outline, data));
  }

  badge(): Badge {
    const { framesAsked } = this.outline;
    const ran = `pitwall view ran ${this.last} frames of this scene, to hash ${this.state(this.last).hash}.`;
    return this.last === framesAsked
      ? { tone: 'live', label: 'Scene', details: [ran, 'This browser only draws them.'] }
      : { tone: 'warning', label: 'Scene, cut short', details: [ran, `All ${framesAsked} are too much for a page.`] };
  }

  private state(frame: number): RaceState {
    const { frames, closed } = this.outline;
    return {
      hash: frames[frame]?.hash ?? '', frame, clockFrames: frame, round: 0, rounds: 1, laps: 1, closed,
      over: frame === this.last, predicted: false,
    };
  }

  protected frame(number: number): Frame {
    const { numbers, outline: { frames, seats, pieces } } = this;
    const carsAt = frames[number]?.at ?? 0;
    const piecesAt = carsAt + seats.length * sizes.car;
    const contactsAt = piecesAt + pieces.filter(({ fixed }) => !fixed).length * sizes.piece;
    const end = frames[number + 1]?.at ?? numbers.length;
    const pieceStates = () => {
      const from = new Cursor(numbers, piecesAt);
      return pieces.map(({ fixed }) => (fixed ? { ...fixed, visible: true, damage: 0 } : readPiece(from)));
    };
    return {
      state: this.state(number),
      pieces: pieceStates,
      cars: () => {
        const worst = seats.map(() => 0);
        pieceStates().forEach(({ damage }, index) => {
          const seat = this.race.pieces[index]?.seat ?? null;
          if (seat !== null) worst[seat] = Math.max(worst[seat] ?? 0, damage);
        });
        const from = new Cursor(numbers, carsAt);
        return worst.map((damage, seat) => readCar(from, seat, damage));
      },
      contacts: () => {
        const from = new Cursor(numbers, contactsAt);
        return Array.from({ length: (end - contactsAt) / sizes.contact }, () => readContact(from));
      },
    };
  }
}
