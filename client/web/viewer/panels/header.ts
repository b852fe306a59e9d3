import { framesPerSecond } from 'pitwall';
import type { Car, RaceState } from 'pitwall';
import { find, make, setText } from '../../common/dom.js';
import type { Badge, Source } from '../source.js';
import { frameTimeText } from '../../common/words.js';

const text = (id: string, words: string) => { setText(find(id, HTMLElement), words); };

export function showTitle({ race: { trackName, matchId, rulesName, rulesSha256 }, file, scene }: Source): void {
  const name = scene ? undefined : file?.name;
  text('file', name ?? '');
  find('file', HTMLElement).title = name ?? '';
  text('verdict-file', name && file ? `The file is ${name}, and its SHA-256 is ${file.sha256}.` : '');
  text('track', trackName);
  text('match', matchId);
  text('rules', rulesSha256 === '' ? '' : `Rules: ${rulesName}`);
  find('rules', HTMLElement).title = `SHA-256 ${rulesSha256}`;
  document.title = [name, trackName, 'Pitwall'].filter(Boolean).join(' · ');
}

export function showBadge({ tone, label, details }: Badge): void {
  find('badge', HTMLElement).dataset.tone = tone;
  text('badge', label);
  text('verdict-label', label);
  const list = find('verdict-details', HTMLElement);
  if (list.textContent !== details.join('')) list.replaceChildren(...details.map((line) => make('p', '', line)));
}

export function showBanner(words: string): void {
  text('banner', words);
}

export function clearClock(): void {
  for (const id of ['clock', 'pace', 'frame', 'hash', 'countdown']) text(id, '');
}

export function showClock(state: RaceState, followed?: Car): void {
  const { clockFrames, frame, round, rounds, laps, hash } = state;
  const parts = [
    rounds > 1 && `round ${round + 1}/${rounds}`,
    laps > 1 && followed && `lap ${Math.min(followed.laps + 1, laps)}/${laps}`,
    followed?.onCourse && `${Math.hypot(...followed.velocity).toFixed(2)} m/s`,
  ];
  text('clock', frameTimeText(Math.max(clockFrames, 0)));
  text('pace', parts.filter(Boolean).join(' · '));
  text('frame', String(frame));
  text('hash', hash);
  text('countdown', clockFrames < 0 ? String(Math.ceil(-clockFrames / framesPerSecond)) : '');
}
