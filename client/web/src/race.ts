import { imageFacts, surfaceMaterial, surfaceOf, surfaceVertexBytes } from './art.js';
import type { ArtImage, Surface } from './art.js';
import * as layouts from './layouts.js';
import { motor, wheel } from './readings.js';
import type { ElectricMotor, Wheel } from './readings.js';
import type {
  Car, ClassPart, Contact, Mark, Mesh, Piece, PieceState, RaceState, Seat, Section, Vector,
} from './types.js';
import type { Wasm } from './wasm.js';
import { gravityOf, zonesOf } from './zones.js';
import type { Zone } from './zones.js';

/** As in `enum PitwallRaceText`. */
export const text = {
  matchId: 0, trackName: 1, carName: 2, playerId: 3, pieceName: 4, rulesName: 5, rulesSha256: 6, teamName: 7,
};

/** One frame of a race. It is a compact copy, so it may be kept; each method decodes afresh. */
export interface Frame {
  state: RaceState;
  /** By seat. */
  cars(): Car[];
  /** By piece. */
  pieces(): PieceState[];
  contacts(): Contact[];
}

/** A race to draw. It follows the client or the replay that lent it. */
export class Race {
  readonly matchId: string;
  readonly trackName: string;
  readonly rulesName: string;
  /** In hexadecimal. Empty for a replay of physics 1. */
  readonly rulesSha256: string;
  readonly seats: Seat[];
  readonly pieces: Piece[];
  readonly route: Section[];
  /** Each from its fork to its join. */
  readonly branches: Section[][];
  /** The checkpoints, then any grid and respawn places that the track sets. */
  readonly marks: Mark[];
  /** In the order of their names. */
  readonly zones: Zone[];
  /** m/s2 */
  readonly gravity: Vector;
  /** The rules' points for each rank, from the first. Empty if they leave them to the default. */
  readonly points: number[];
  /** The rules' `class.parts`. If any is of some kind, a car's parts of that kind must be among them. */
  readonly classParts: ClassPart[];
  /** @internal */
  protected readonly wasm: Wasm;

  /** @internal */
  constructor(wasm: Wasm, private handle: number) {
    this.wasm = wasm;
    this.matchId = this.text(text.matchId);
    this.trackName = this.text(text.trackName);
    this.rulesName = this.text(text.rulesName);
    this.rulesSha256 = this.text(text.rulesSha256);
    this.seats = this.cars().map((_, seat) => ({
      carName: this.text(text.carName, seat),
      playerId: this.text(text.playerId, seat),
      team: this.text(text.teamName, seat),
    }));
    this.pieces = wasm.list(layouts.piece, 'race_pieces', handle)
      .map((piece, index) => ({ name: this.text(text.pieceName, index), ...piece }));
    this.route = wasm.list(layouts.section, 'race_route', handle);
    this.branches = layouts.byBranch(wasm.list(layouts.section, 'race_branches', handle));
    this.marks = wasm.list(layouts.mark, 'race_marks', handle);
    this.zones = zonesOf(wasm, handle);
    this.gravity = gravityOf(wasm, handle);
    this.points = wasm.list({ size: 4, read: (f) => f.u32() }, 'race_points', handle);
    this.classParts = wasm.list(layouts.classPart, 'race_class_parts', handle)
      .map((part, index) => ({ name: wasm.text('race_class_part_name', handle, index), ...part }));
  }

  /** A piece's triangles, in its own frame. */
  mesh(piece: number, kind: 'look' | 'colliders' = 'look'): Mesh {
    return layouts.meshOf(
      this.wasm.listBytes(layouts.vertexBytes, 'race_mesh', this.handle, piece, kind === 'look' ? 0 : 1));
  }

  /** A piece's look with its colours and textures, to draw in place of its mesh. Empty if it has none. */
  surfaces(piece: number): Surface[] {
    return this.wasm.list(surfaceMaterial, 'race_surfaces', this.handle, piece).map((material, index) =>
      surfaceOf(material, this.wasm.listBytes(surfaceVertexBytes, 'race_surface_mesh', this.handle, piece, index)));
  }

  /** The image that a texture names. */
  image(index: number): ArtImage {
    const facts = this.wasm.list(imageFacts, 'race_images', this.handle)[index];
    if (!facts) throw new RangeError(`there is no image ${index}`);
    const copy = (at: number, capacity: number) => this.wasm.call('race_image_file', this.handle, index, at, capacity);
    return { ...facts, file: new Uint8Array(this.wasm.fetchAll(1, copy)) };
  }

  /**
   * A number of this match's rules, by its path in a rules file: `skills.boost.frames`. A switch, or
   * a group such as `skills.boost`, is 0 or 1. Null for a rule that is unknown or not in force.
   */
  rule(path: string): number | null {
    const value = this.wasm.lend(new TextEncoder().encode(path), (at) => this.wasm.real('race_rule', this.handle, at));
    return value < 0 ? null : value;
  }

  state(): RaceState {
    return this.wasm.struct(layouts.raceState, 'race_state', this.handle);
  }

  /** By seat. */
  cars(): Car[] {
    return this.wasm.list(layouts.car, 'race_cars', this.handle);
  }

  /** A seat's tires and rollers, in the order of their names. None in a replay of physics 1. */
  wheels(seat: number): Wheel[] {
    return this.wasm.list(wheel, 'race_wheels', this.handle, seat);
  }

  /** By seat. Null for a car whose motor is not electric. */
  motors(): (ElectricMotor | null)[] {
    return this.wasm.list(motor, 'race_motors', this.handle);
  }

  /** The zones that a seat's car is in at the current frame. */
  zonesAt(seat: number): Zone[] {
    return this.zones.filter((_, zone) => this.wasm.call('race_in_zone', this.handle, seat, zone) !== 0);
  }

  /** Everything about the current frame. */
  frame(): Frame {
    const keep = <Item>(layout: layouts.Layout<Item>, name: string) => {
      const bytes = this.wasm.listBytes(layout.size, name, this.handle);
      return () => this.wasm.decode(layout, bytes);
    };
    return {
      state: this.state(),
      cars: keep(layouts.car, 'race_cars'),
      pieces: keep(layouts.pieceState, 'race_piece_states'),
      contacts: keep(layouts.contact, 'race_contacts'),
    };
  }

  private text(kind: number, index = 0): string {
    return this.wasm.text('race_text', this.handle, kind, index);
  }
}
