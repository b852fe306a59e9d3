import { isHold } from 'pitwall';
import type { Car, RaceEvent, Skill } from 'pitwall';

import type { History } from '../../common/race.js';
import { leaderOf } from '../../common/race.js';
import { Stage } from '../../common/scene/stage.js';
import { button, eachFrame, element, showScreen } from '../widgets.js';
import { Controls } from './controls.js';
import type { Drive, Moment } from './drive.js';
import { Hud } from './hud.js';
import { newsText, refusalText } from './messages.js';
import { SkillButtons } from './skill_buttons.js';

type Press = History['inputs'][number];

/** Draws a drive, and takes the player's presses, until `stop` or the signal. */
export class RaceScreen {
  private readonly running = new AbortController();
  private readonly stage?: Stage;
  private readonly skills: SkillButtons;
  private readonly hud: Hud;
  private readonly controls: Controls;
  private readonly history = { inputs: [] as Press[], events: [] as RaceEvent[] };
  /** Presses that look sure to act. They are drawn at once, until their effect is known. */
  private readonly guesses = new Map<Skill, Press>();
  private readonly justPressed = new Set<Skill>();
  private last?: { moment: Moment; own?: Car };

  constructor(private drive: Drive, nameOf: (seat: number) => string, leave: () => void, signal: AbortSignal) {
    showScreen('race');
    this.stage = Stage.open(element('picture'), drive.race, { orbit: false, ghost: drive.ghost });
    this.skills = new SkillButtons(drive.race, drive.seat);
    this.hud = new Hud(drive, nameOf, this.skills.buttons.size > 0);
    this.controls = new Controls(this.skills.buttons, {
      press: (skill) => { this.press(skill); },
      release: (skill) => { drive.release(skill); },
      leave,
    }, this.running.signal);
    button('leave').onclick = leave;
    signal.addEventListener('abort', () => {
      this.running.abort();
      this.stage?.dispose();
    });
    eachFrame(this.running.signal, (nowMs) => { this.draw(nowMs); });
  }

  /** Its last picture stays. */
  stop(): void {
    this.running.abort();
  }

  private press(skill: Skill): void {
    const { drive: { seat }, last } = this;
    this.drive.press(skill);
    this.justPressed.add(skill);
    if (seat === null || isHold(skill) || !last?.own?.ready.includes(skill)) return;
    this.guesses.set(skill, { frame: last.moment.from.state.frame - 1, seat, action: 'press', skill, effect: 'acted' });
  }

  private draw(nowMs: number): void {
    const { drive, controls, guesses, justPressed } = this;
    controls.poll();
    if (this.running.signal.aborted) return;
    const moment = drive.advance(nowMs);
    const cars = moment.to.cars();
    const own = drive.seat === null ? undefined : cars[drive.seat];
    this.last = { moment, own };
    this.takeNews(moment, own);
    const history = { ...this.history, inputs: [...this.history.inputs, ...guesses.values()] };
    const follow = own?.status === 'running' || cars.length === 1 ? drive.seat ?? 0 : leaderOf(cars);
    this.stage?.draw({ ...moment, follow, history, moving: true });
    this.hud.show(moment, cars);
    const isLit = (skill: Skill) => justPressed.has(skill) || controls.isDown(skill);
    if (own) this.skills.show(own, moment.to.state.frame, history, isLit);
    justPressed.clear();
  }

  private takeNews({ inputs, events }: Moment, own?: Car): void {
    const { race, seat } = this.drive;
    // An event that was predicted has been shown by the time that it comes again.
    const fresh = events.filter(({ certainty }) => certainty === 'predicted' || certainty === 'confirmed');
    this.history.inputs.push(...inputs);
    this.history.events.push(...fresh);
    if (seat === null || !own) return;
    for (const event of fresh) {
      const text = newsText(race, seat, event);
      if (text) this.hud.say(text, 'news');
    }
    for (const input of inputs.filter((each) => each.seat === seat)) {
      this.guesses.delete(input.skill);
      const text = refusalText(input, own);
      if (text) this.hud.say(text, 'refusal');
    }
  }
}
