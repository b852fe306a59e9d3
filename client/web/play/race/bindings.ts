import type { Skill } from 'pitwall';

import { pad } from '../gamepad.js';

export interface Binding {
  label: string;
  /** Its group in the rules. */
  rule: string;
  /** By their place on the keyboard, whatever its language. */
  codes: string[];
  keyLabel: string;
  buttons: number[];
  buttonLabel: string;
  /** An SVG path in a square of 24. */
  icon: string;
}

export const bindings: Record<Skill, Binding> = {
  boost: {
    label: 'Boost', rule: 'boost', codes: ['Space'], keyLabel: 'Space', buttons: [pad.a], buttonLabel: 'A',
    icon: 'M13 2 5 14h6l-1 8 9-13h-6z',
  },
  brake: {
    label: 'Brake', rule: 'brake', codes: ['ArrowDown', 'KeyS'], keyLabel: '↓', buttons: [pad.b, pad.lt],
    buttonLabel: 'B', icon: 'M8 3h8l5 5v8l-5 5H8l-5-5V8zM8 12h8',
  },
  jump: {
    label: 'Jump', rule: 'jump', codes: ['ArrowUp', 'KeyW'], keyLabel: '↑', buttons: [pad.y], buttonLabel: 'Y',
    icon: 'M12 16V4M6 10l6-6 6 6M5 21h14',
  },
  slam: {
    label: 'Slam', rule: 'slam', codes: ['KeyC'], keyLabel: 'C', buttons: [pad.rb], buttonLabel: 'RB',
    icon: 'M12 3v13M6 10l6 6 6-6M5 21h14',
  },
  swerve_left: {
    label: 'Swerve', rule: 'swerve', codes: ['ArrowLeft', 'KeyA'], keyLabel: '←', buttons: [pad.left],
    buttonLabel: '←', icon: 'M15 4l-8 8 8 8',
  },
  swerve_right: {
    label: 'Swerve', rule: 'swerve', codes: ['ArrowRight', 'KeyD'], keyLabel: '→', buttons: [pad.right],
    buttonLabel: '→', icon: 'M9 4l8 8-8 8',
  },
  stabilize: {
    label: 'Level', rule: 'stabilize', codes: ['KeyV'], keyLabel: 'V', buttons: [pad.lb], buttonLabel: 'LB',
    icon: 'M2 12h6M16 12h6M8 12a4 4 0 1 0 8 0 4 4 0 1 0-8 0',
  },
  weapon: {
    label: 'Weapon', rule: 'weapon', codes: ['KeyX'], keyLabel: 'X', buttons: [pad.x, pad.rt], buttonLabel: 'X',
    icon: 'M12 2v6M12 16v6M2 12h6M16 12h6M5 12a7 7 0 1 0 14 0 7 7 0 1 0-14 0',
  },
};
