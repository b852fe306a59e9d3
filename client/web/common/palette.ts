import type { Material, Skill } from 'pitwall';

const seatColours = [
  '#ff4747', '#2f9bff', '#ffc61f', '#2fd67b', '#c56bff', '#ff8a24', '#22dbe0', '#ff6fb5',
];

export function seatColour(seat: number): string {
  return seatColours[seat % seatColours.length] ?? '#fff';
}

export const skillColours: Record<Skill, string> = {
  boost: '#ffd24a',
  brake: '#e8edf5',
  jump: '#5be39a',
  slam: '#5be39a',
  swerve_left: '#58aefc',
  swerve_right: '#58aefc',
  stabilize: '#58aefc',
  weapon: '#c58bff',
};

export const materialColours: Record<Material, string> = {
  custom: '#8d96a3',
  rubber: '#17181b',
  pe: '#f1f3f5',
  abs: '#2a2d33',
  aluminium: '#c9ced6',
  steel: '#9aa3ae',
  carbon: '#24262b',
  asphalt: '#63666c',
  concrete: '#a3a29c',
  dirt: '#a5825c',
  grass: '#6c9a45',
  snow: '#e6eef7',
  ice: '#a5d8f2',
};
