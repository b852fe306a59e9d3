import { collision } from './collisions.js';
import type { Collision } from './collisions.js';
import * as layouts from './layouts.js';
import { Race, text as raceText } from './race.js';
import { skills } from './types.js';
import type { ClientStatus, Input, RaceEvent, Roster, Skill } from './types.js';
import { Wasm } from './wasm.js';
import type { WasmSource } from './wasm.js';

// As in the enums of client.h.
const flag = { spectate: 1, noPrediction: 2 };
const option = { matchId: 0, bakedCar: 1, content: 2 };
const text = { refusal: 0, problem: 1, rejoinTicket: 2, movedWebUrl: 7 };
const file = { receipts: 0, content: 1, desyncClient: 2, desyncServer: 3 };

export interface ClientOptions {
  /** A player's or a spectator's. Without one, the server must have an open lobby. */
  ticket?: string;
  /** A name that the server knows, the JSON text of the player's own car, or that from `pitwall bake`. */
  car?: string | Uint8Array;
  /** Watch, and never take a seat. Without a ticket: the match of this id, or the newest. */
  spectate?: string | boolean;
  /** Whether to run ahead of the server, so that the player's input shows at once. On by default. */
  predict?: boolean;
  /** The `content()` of earlier matches, to save fetching it. */
  content?: Uint8Array[];
  /** By default, `pitwall.wasm` beside this package's code. */
  wasm?: WasmSource;
}

const encode = (words = '') => new TextEncoder().encode(words);

/** One player or spectator of one match, with no socket and no clock. `connect` gives it both. */
export class Client {
  private readonly races: { confirmed?: Race; predicted?: Race } = {};

  private constructor(private wasm: Wasm, private handle: number) {}

  static async create(options: ClientOptions = {}): Promise<Client> {
    const { ticket, car, spectate = false, predict = true, content = [] } = options;
    const wasm = await Wasm.load(options.wasm);
    const flags = (spectate === false ? 0 : flag.spectate) | (predict ? 0 : flag.noPrediction);
    const handle = wasm.lend(encode(ticket), (ticketAt) =>
      wasm.lend(encode(typeof car === 'string' ? car : ''), (carAt) =>
        wasm.call('client_new', ticketAt, carAt, flags)));
    const set = (which: number, bytes: Uint8Array) =>
      wasm.lend(bytes, (at) => wasm.call('client_set', handle, which, at, bytes.length)) !== 0;
    if (typeof spectate === 'string') set(option.matchId, encode(spectate));
    if (typeof car === 'object' && !set(option.bakedCar, car)) {
      throw new TypeError('car: these bytes are not a baked car');
    }
    for (const bytes of content) set(option.content, bytes);
    return new Client(wasm, handle);
  }

  /** Bytes from the server, split anywhere. */
  receive(bytes: Uint8Array): void {
    this.wasm.lend(bytes, (at) => this.call('receive', at, bytes.length));
  }

  /** Moves the race on to this time, on any steady clock. Call it 60 times a second or more. */
  update(nowS: number): void {
    this.call('update', nowS);
  }

  /** What to send, in order. */
  takeOutput(): ArrayBuffer[] {
    return this.wasm.drain(1, (at, capacity) => this.call('take_output', at, capacity));
  }

  /** Call it when the stream ends. If true, connect again; if not, update until it is done. */
  reconnect(): boolean {
    return this.call('reconnect') !== 0;
  }

  /** The WebSocket to connect to from now on, once the match has moved to another server. */
  movedTo(): string | null {
    return this.text(text.movedWebUrl) || null;
  }

  /** A hold lasts until its release. Both are ignored before the race begins. */
  press(skill: Skill): void {
    this.call('press', skillNumber(skill));
  }

  release(skill: Skill): void {
    this.call('release', skillNumber(skill));
  }

  /** Gives up the seat for good. One that is reconnecting goes on until a server has been told. */
  leave(): void {
    this.call('leave');
  }

  /** Null until it is loaded. Draw the predicted race, and trust the confirmed one. */
  race(certainty: 'predicted' | 'confirmed' = 'predicted'): Race | null {
    const handle = this.call('race', certainty === 'predicted' ? 1 : 0);
    return handle === 0 ? null : this.races[certainty] ??= new Race(this.wasm, handle);
  }

  status(): ClientStatus {
    return {
      ...this.wasm.struct(layouts.clientStatus, 'client_status', this.handle),
      results: this.wasm.list(layouts.result, 'client_results', this.handle),
      refusal: this.text(text.refusal),
      problem: this.text(text.problem),
    };
  }

  /** The lobby as it is, or as it was last seen. It has no seats for one who came after it closed. */
  roster(): Roster {
    const name = (which: number, seat = 0) => this.wasm.text('client_roster_text', this.handle, which, seat);
    const seats = this.wasm.list(layouts.rosterSeat, 'client_roster', this.handle).map((facts, seat) => ({
      carName: name(raceText.carName, seat),
      playerId: name(raceText.playerId, seat),
      team: name(raceText.teamName, seat),
      ...facts,
    }));
    return { trackName: name(raceText.trackName), rulesName: name(raceText.rulesName), seats };
  }

  /** Whether that seat's player is connected. */
  present(seat: number): boolean {
    return this.call('present', seat) !== 0;
  }

  /** Those since the last call. */
  takeEvents(): RaceEvent[] {
    return this.take(layouts.event, 'take_events');
  }

  /** Those of the confirmed race since the last call. */
  takeCollisions(): Collision[] {
    return this.take(collision, 'take_collisions');
  }

  /** Those of every seat since the last call. */
  takeInputs(): Input[] {
    return this.take(layouts.input, 'take_inputs');
  }

  /** A secret with which a new client takes this seat again, as after a page is reloaded. */
  rejoinTicket(): string {
    return this.text(text.rejoinTicket);
  }

  /** The server's signed word on this player's inputs: a file for `pitwall verify --receipts`. */
  receipts(): Uint8Array {
    return this.file(file.receipts);
  }

  /** The track, each car and the rules, baked. */
  content(): Uint8Array[] {
    const all = [];
    for (let next; (next = this.file(file.content, all.length)).length > 0;) all.push(next);
    return all;
  }

  /** After a desync, two files for `pitwall diff`. */
  desyncStates(): { client: Uint8Array; server: Uint8Array } | null {
    const client = this.file(file.desyncClient);
    return client.length > 0 ? { client, server: this.file(file.desyncServer) } : null;
  }

  private call(name: string, ...args: number[]): number {
    return this.wasm.call(`client_${name}`, this.handle, ...args);
  }

  private text(which: number): string {
    return this.wasm.text('client_text', this.handle, which);
  }

  private file(which: number, index = 0): Uint8Array {
    return new Uint8Array(
      this.wasm.fetchAll(1, (at, capacity) => this.call('file', which, index, at, capacity)));
  }

  private take<Item>(layout: layouts.Layout<Item>, name: string): Item[] {
    return this.wasm.drain(layout.size, (at, capacity) => this.call(name, at, layout.size, capacity))
      .flatMap((batch) => this.wasm.decode(layout, batch));
  }
}

function skillNumber(skill: Skill): number {
  if (skills.includes(skill)) return skills.indexOf(skill);
  throw new TypeError(`there is no skill '${skill}'; give one of: ${skills.join(', ')}`);
}
