import { skills } from 'pitwall';
import type { Car, Race, Skill } from 'pitwall';

import { make } from '../../common/dom.js';
import { skillColours } from '../../common/palette.js';
import type { History } from '../../common/race.js';
import { element, setLevel, svg } from '../widgets.js';
import { bindings } from './bindings.js';

/** Those that the rules have, and that the car has the parts for. */
function skillsOf(race: Race, seat: number | null): Skill[] {
  const has = (kind: string) => race.pieces.some((piece) => piece.seat === seat && piece.kind === kind);
  if (seat === null || !has('chip')) return [];
  return skills.filter((skill) => race.rule(`skills.${bindings[skill].rule}`) && (skill !== 'weapon' || has('weapon')));
}

function skillButton(skill: Skill): HTMLElement {
  const { label, icon, keyLabel, buttonLabel } = bindings[skill];
  const button = make('button', 'skill', svg('svg', { viewBox: '0 0 24 24' }, svg('path', { d: icon })),
    make('span', '', label), make('kbd', 'for-keys', keyLabel), make('kbd', 'for-gamepad', buttonLabel));
  button.style.setProperty('--tint', skillColours[skill]);
  return Object.assign(button, { id: skill, tabIndex: -1 });
}

/** A button for each skill, which shows its key and whether it is ready, and which takes touches. */
export class SkillButtons {
  readonly buttons: Map<Skill, HTMLElement>;

  constructor(private race: Race, private seat: number | null) {
    this.buttons = new Map(skillsOf(race, seat).map((skill) => [skill, skillButton(skill)]));
    element('skills').replaceChildren(...this.buttons.values());
  }

  /** `lit` are those that are down, or were since the last picture. */
  show(car: Car, frame: number, { inputs }: History, lit: (skill: Skill) => boolean): void {
    for (const [skill, button] of this.buttons) {
      const used = inputs.findLast((input) =>
        input.seat === this.seat && input.skill === skill && input.effect === 'acted');
      const rule = (name: string) => this.race.rule(`skills.${skill}.${name}`) ?? 0;
      const waitFrames = used ? Math.max(rule('cooldown_frames'), rule('frames')) : 0;
      const isReady = car.ready.includes(skill) || car.held.includes(skill);
      setLevel(button, used && waitFrames > 0 ? 1 - (frame - used.frame) / waitFrames : 0);
      button.classList.toggle('ready', isReady);
      button.classList.toggle('lit', lit(skill));
    }
  }
}
