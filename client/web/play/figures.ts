// A car's figures, in the units that a player thinks in.
import type { Figure, Figures } from './lobby.js';

export interface Scale {
  label: string;
  unit: string;
  /** From SI. */
  factor: number;
  digits: number;
  /** Where its bar ends unless a class says, in SI. */
  full: number;
  /** What to say when it is past its limit, if its label does not say enough. */
  excess?: string;
}

export const scales: Record<string, Scale> = {
  top_speed_mps: { label: 'Speed', unit: 'km/h', factor: 3.6, digits: 1, full: 10 },
  drive_impulse_ns: { label: 'Pull', unit: 'N', factor: 60, digits: 2, full: 0.06 },
  mass: { label: 'Mass', unit: 'g', factor: 1000, digits: 0, full: 0.3 },
  motor_budget: {
    label: 'Budget', unit: '%', factor: 100, digits: 0, full: 1,
    excess: 'Speed and pull share one budget: lower either, or add mass.',
  },
  power_w_kg: { label: 'Power', unit: 'W/kg', factor: 1, digits: 1, full: 50 },
  length: { label: 'Length', unit: 'mm', factor: 1000, digits: 0, full: 0.25, excess: 'It is too long.' },
  width: { label: 'Width', unit: 'mm', factor: 1000, digits: 0, full: 0.13, excess: 'It is too wide.' },
  height: { label: 'Height', unit: 'mm', factor: 1000, digits: 0, full: 0.1, excess: 'It is too tall.' },
  charge: { label: 'Charge', unit: '', factor: 1, digits: 0, full: 2500 },
  rollers: { label: 'Rollers', unit: '', factor: 1, digits: 0, full: 12, excess: 'It has too many rollers.' },
};

export const numberText = (value: number, { factor, digits }: Pick<Scale, 'factor' | 'digits'>) =>
  (value * factor).toFixed(digits);

export const valueText = (value: number, scale: Pick<Scale, 'factor' | 'digits' | 'unit'>) =>
  `${numberText(value, scale)} ${scale.unit}`.trim();

export const isPast = ({ value, min = 0, max = Infinity }: Figure) => value < min - 1e-9 || value > max + 1e-9;

/** Empty if no figure is past its limit. */
export function excessText(figures: Figures): string {
  return Object.entries(scales).flatMap(([key, scale]) => {
    const figure = figures[key];
    if (!figure || !isPast(figure)) return [];
    return [scale.excess ?? `${scale.label} is too ${figure.value < (figure.min ?? 0) ? 'low' : 'high'}.`];
  }).join(' ');
}

export function limitText({ min, max }: Figure, scale: Scale): string {
  if (max === undefined) return min === undefined ? '' : `min ${numberText(min, scale)}`;
  return min === undefined ? `max ${numberText(max, scale)}` : `${numberText(min, scale)} to ${numberText(max, scale)}`;
}
