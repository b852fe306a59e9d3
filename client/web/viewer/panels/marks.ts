import { isHold } from '../../src/index.js';
import type { Input, RaceEvent } from '../../src/index.js';
import { skillColours } from '../palette.js';
import type { Source } from '../source.js';
import { eventText, inputText } from '../words.js';

/** An input or an event, as the timeline and the log show it. */
export interface Mark {
  frame: number;
  /** A hold was released on this frame, or at Infinity if it has not been. */
  until?: number;
  seat: number;
  shape: 'press' | 'release' | 'refused' | 'hit' | 'mishap' | 'line';
  colour: string;
  text: string;
}

function inputMarks(inputs: readonly Input[]): Mark[] {
  const held = new Map<string, Mark>();
  return inputs.map((input) => {
    const { frame, seat, action, skill, effect } = input;
    const acted = effect === 'acted' && action !== 'quit';
    const mark: Mark = {
      frame, seat, text: inputText(input), colour: acted ? skillColours[skill] : '#8791a3',
      shape: action !== 'press' ? 'release' : acted ? 'press' : 'refused',
    };
    const hold = `${seat} ${skill}`;
    const begun = held.get(hold);
    if (begun && (action === 'release' || acted)) begun.until = Math.min(begun.until ?? frame, frame);
    if (acted && action === 'press' && isHold(skill)) held.set(hold, Object.assign(mark, { until: Infinity }));
    return mark;
  });
}

function eventMark(source: Source, event: RaceEvent): Mark {
  const { frame, seat, kind } = event;
  const text = eventText(source.race, event);
  if (kind === 'lap' || kind === 'finish') return { frame, seat, text, shape: 'line', colour: '#ffffff' };
  if (kind === 'hit' || kind === 'broke') return { frame, seat, text, shape: 'hit', colour: '#ff4d5e' };
  return { frame, seat, text, shape: 'mishap', colour: '#ff9d3c' };
}

/** In the order of their frames. */
export function marksOf(source: Source): Mark[] {
  return [...inputMarks(source.inputs), ...source.events.map((event) => eventMark(source, event))]
    .sort((a, b) => a.frame - b.frame);
}
