import { isHold } from 'pitwall';
import type { Collision, Input, Pause, RaceEvent, Skill } from 'pitwall';
import { skillColours } from '../../common/palette.js';
import type { Source } from '../source.js';
import { eventText, inputText } from '../../common/words.js';

/** An input, an event, a collision or a pause, as the timeline and the log show it. */
export interface Mark {
  frame: number;
  /** Where a hold ends; Infinity while it goes on. */
  until?: number;
  hold?: Skill;
  /** Whether its car left the road, which ends every hold. */
  departs?: boolean;
  /** Null for what befell the whole race. */
  seat: number | null;
  /** Whether another seat has a mark of the same thing. */
  isEcho?: boolean;
  shape: 'press' | 'release' | 'refused' | 'hit' | 'collision' | 'mishap' | 'line' | 'pause';
  colour: string;
  text: string;
}

function inputMark(input: Input): Mark {
  const { frame, seat, action, skill, effect } = input;
  const acted = effect === 'acted' && action !== 'quit';
  const shape = action !== 'press' ? 'release' : acted ? 'press' : 'refused';
  return {
    frame, seat, shape, text: inputText(input), colour: acted ? skillColours[skill] : '#8791a3',
    hold: isHold(skill) ? skill : undefined,
  };
}

function eventMark(source: Source, event: RaceEvent, next?: RaceEvent): Mark {
  const { frame, seat, kind } = event;
  const text = eventText(source.race, event, next?.kind === 'out');
  if (kind === 'lap' || kind === 'finish') {
    return { frame, seat, text, shape: 'line', colour: '#ffffff', departs: kind === 'finish' };
  }
  if (kind === 'hit' || kind === 'broke') return { frame, seat, text, shape: 'hit', colour: '#ff4d5e' };
  return { frame, seat, text, shape: 'mishap', colour: '#ff9d3c', departs: true };
}

function collisionMarks({ frame, seatA, seatB, energyJ }: Collision): Mark[] {
  return ([[seatA, seatB], [seatB, seatA]] as const).map(([seat, other]) => ({
    frame, seat, shape: 'collision', colour: '#ffa3ad', isEcho: seat === seatB,
    text: `collided with seat ${other}, ${energyJ.toFixed(3)} J, no damage`,
  }));
}

function pauseMark({ frame, cause, durationS }: Pause): Mark {
  const why = { crash: 'the server crashed', suspend: 'the server was suspended', move: 'the match moved' }[cause];
  const text = `paused for ${durationS.toFixed(1)} s, at no cost in time: ${why}`;
  return { frame, seat: null, shape: 'pause', colour: '#ffb020', text };
}

/** Whether it belongs to the story of this seat, or with no seat to that of the race. */
export function isListed(mark: Mark, seat?: number): boolean {
  return seat === undefined ? mark.shape !== 'release' && !mark.isEcho : (mark.seat ?? seat) === seat;
}

export function markText({ frame, seat, text }: Mark): string {
  return `Frame ${frame}${seat === null ? '' : `, seat ${seat}`}: ${text}`;
}

function measureHolds(marks: Mark[]): void {
  let open: Mark[] = [];
  for (const mark of marks) {
    const ends = (held: Mark) => held.seat === mark.seat &&
      (mark.departs === true || (held.hold === mark.hold && mark.shape !== 'refused'));
    for (const held of open.filter(ends)) held.until = mark.frame;
    open = open.filter((held) => !ends(held));
    if (mark.hold && mark.shape === 'press') open.push(Object.assign(mark, { until: Infinity }));
  }
}

/** In the order of their frames. */
export function marksOf(source: Source): Mark[] {
  const events = source.events.map((event, index) => eventMark(source, event, source.events[index + 1]));
  const marks = [
    ...source.pauses.map(pauseMark), ...source.inputs.map(inputMark), ...source.collisions.flatMap(collisionMarks),
    ...events,
  ].sort((a, b) => a.frame - b.frame);
  measureHolds(marks);
  return marks;
}
