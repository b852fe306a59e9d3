import { Replay } from 'pitwall';
import type { Frame, Race, ReplayOptions, ReplayStatus } from 'pitwall';
import { Fault, loadSimulation } from './faults.js';
import { FileSource } from './source.js';
import type { Badge } from './source.js';

const sliceMs = 12;
const framesKept = 4;

function signerSentence({ signerIds, signerChecked }: ReplayStatus): string {
  if (signerIds.length === 0) return 'It is not signed, so anyone could have made it.';
  const signed = `It is signed by key ${signerIds.join(' and ')}`;
  return signerChecked
    ? `${signed}, which is among the keys that you gave or trust.`
    : `${signed}. The signer was not checked: give the server's public key to do so.`;
}

/** Names are anyone's to choose, so each comes with the start of its SHA-256. */
function raceSentence({ trackName, seats }: Race, { seed, trackSha256, carSha256s }: ReplayStatus): string {
  const named = (name: string, sha256 = '') => `${name} (${sha256.slice(0, 16)})`;
  const cars = seats.map(({ carName }, seat) => named(carName, carSha256s[seat]));
  return `The race is on ${named(trackName, trackSha256)} with seed ${seed}, between ${cars.join(', ')}.`;
}

function badgeOf(race: Race, status: ReplayStatus): Badge {
  const { verdict, verifiedFrames, frames, hash, reason, abortReason, failedFrame } = status;
  const simulated = `This browser simulated ${verifiedFrames} frames from the inputs, to hash ${hash}.`;
  switch (verdict) {
    case 'pending':
      return {
        tone: 'busy',
        label: `Verifying ${Math.floor((100 * verifiedFrames) / Math.max(frames, 1))}%`,
        details: ['This browser is simulating the race from its inputs. Only checked frames are shown.'],
      };
    case 'holds':
      return {
        tone: 'good',
        label: status.signerChecked ? 'Holds, signer checked' : 'Holds, signer not checked',
        details: [simulated, 'Every recorded hash and the results agree.', signerSentence(status),
          raceSentence(race, status),
          ...(abortReason ? [`The match was aborted: ${abortReason}.`] : [])],
      };
    case 'incomplete':
      return {
        tone: 'warning',
        label: 'Incomplete',
        details: [simulated, `It holds so far, but ${reason}.`, signerSentence(status)],
      };
    case 'untrusted':
      return {
        tone: 'warning',
        label: 'Untrusted',
        details: [simulated, `Anyone could have made this replay: ${reason}.`,
          'Give the public key of the server that should have signed it.', raceSentence(race, status)],
      };
    default:
      return {
        tone: 'bad',
        label: verdict === 'mismatch' ? 'Mismatch' : 'Unusable',
        details: [`It does not hold${failedFrame === null ? '' : ` at frame ${failedFrame}`}: ${reason}.`,
          'Only the frames before the fault are shown.'],
      };
  }
}

/** A replay file, which is verified in slices while it is shown. */
export class ReplaySource extends FileSource {
  private status: ReplayStatus;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly recent = new Map<number, Frame>();

  private constructor(name: string, bytes: Uint8Array, private replay: Replay, readonly race: Race) {
    super(name, bytes);
    this.status = replay.status();
    this.inputs = replay.inputs();
    this.events = replay.events();
    this.pauses = replay.pauses();
    this.verifySlice();
  }

  /** Fails if there is no race to show. */
  static async open(name: string, bytes: Uint8Array, trust: ReplayOptions): Promise<ReplaySource> {
    const replay = await Replay.open(bytes, { ...trust, wasm: await loadSimulation() });
    if (replay.race) return new ReplaySource(name, bytes, replay, replay.race);
    const { verdict, reason } = replay.verify();
    throw new Fault(`${verdict === 'mismatch' ? 'It does not hold' : 'It is unusable'}: ${reason}.`);
  }

  get last(): number {
    return this.status.verifiedFrames;
  }

  get length(): number {
    return this.status.frames;
  }

  get growing(): boolean {
    return this.status.verdict === 'pending';
  }

  badge(): Badge {
    return badgeOf(this.race, this.status);
  }

  override close(): void {
    clearTimeout(this.timer);
  }

  protected frame(number: number): Frame {
    const known = this.recent.get(number);
    if (known) return known;
    this.replay.seek(number);
    const frame = this.race.frame();
    this.recent.set(frame.state.frame, frame);
    for (const old of [...this.recent.keys()].slice(0, -framesKept)) this.recent.delete(old);
    return frame;
  }

  /** Where drawing is slow the slices grow, so that verifying keeps half of the time. */
  private verifySlice(budgetMs = sliceMs): void {
    this.status = this.replay.verify(budgetMs);
    this.collisions = this.replay.collisions();
    this.changed = true;
    if (this.growing) {
      const pausedAt = performance.now();
      this.timer = setTimeout(() => {
        this.verifySlice(Math.min(Math.max(performance.now() - pausedAt, sliceMs), 250));
      });
      return;
    }
    this.inputs = this.inputs.filter(({ frame }) => frame < this.last);
    this.events = this.events.filter(({ frame }) => frame < this.last);
    this.pauses = this.pauses.filter(({ frame }) => frame <= this.last);
  }
}
