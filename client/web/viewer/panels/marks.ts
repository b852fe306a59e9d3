import { isHold } from 'pitwall';
import type { Input, RaceEvent, Skill } from 'pitwall';
import { skillColours } from '../../shared/palette.js';
import type { Source } from '../source.js';
import { eventText, inputText } from '../../shared/words.js';

/** An input or an event, as the timeline and the log show it. */
export interface Mark {
  frame: number;
  /** Where a hold ends; Infinity while it goes on. */
  until?: number;
  hold?: Skill;
  /** Whether its car left the road, which ends every hold. */
  departs?: boolean;
  seat: number;
  shape: 'press' | 'release' | 'refused' | 'hit' | 'mishap' | 'line';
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
  const marks = [...source.inputs.map(inputMark), ...events].sort((a, b) => a.frame - b.frame);
  measureHolds(marks);
  return marks;
}
