// All that the garage lets a player choose.
import type { Catalogue } from '../lobby.js';
import { choiceOf, fitForBattle, isForBattle, partOf, setChoice, setPart, weapons } from './design.js';
import type { Design } from './design.js';

interface Dial<Value> {
  label: string;
  shown?: (design: Design) => boolean;
  get: (design: Design) => Value;
  set: (design: Design, value: Value) => void;
}

export interface Picker extends Dial<string> { options: [name: string, note?: string][] }

/** Its values are in the file's units, and `factor` turns them into `unit`. */
export interface Slider extends Dial<number> {
  range: [least: number, most: number, step: number];
  unit: string;
  factor: number;
  digits: number;
}

export interface Shelf { title: string; about: string; dials: (Picker | Slider)[] }

const ends = ['none', 'front', 'rear', 'both'].map((name): [string] => [name]);
const rollerHeights = [[0.014], [0.012, 0.03], [0.01, 0.022, 0.034]];
const millimetres = { unit: 'mm', factor: 1000, digits: 1 };
const isHobby = (design: Design) => !isForBattle(design);
const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** `usual` is what a file means by leaving the key out. */
function choice<Value>(path: [string, string?], usual: Value): Pick<Dial<Value>, 'get' | 'set'> {
  return {
    get: (design) => (choiceOf(design, path) ?? usual) as Value,
    set: (design, value) => { setChoice(design, path, value); },
  };
}

function ofMotor(key: string): Pick<Dial<number>, 'get' | 'set' | 'shown'> {
  return {
    shown: isForBattle,
    get: (design) => Number(partOf(design, 'motor')?.[key]),
    set: (design, value) => { Object.assign(partOf(design, 'motor') ?? {}, { [key]: value }); },
  };
}

function power({ motors, cells }: Catalogue): Shelf['dials'] {
  return [{
    label: 'Kind', options: [['battle', 'skills and a weapon'], ['hobby', 'a real motor']],
    get: (design) => (isForBattle(design) ? 'battle' : 'hobby'),
    set: (design: Design, kind: string) => { fitForBattle(design, kind === 'battle'); },
  },
  {
    label: 'Top speed', ...ofMotor('surface_top_speed_mps'),
    range: [3, 6, 0.025], unit: 'km/h', factor: 3.6, digits: 1,
  },
  { label: 'Pull', ...ofMotor('drive_impulse_ns'), range: [0.002, 0.04, 0.0005], unit: 'N', factor: 60, digits: 2 },
  {
    label: 'Weapon', shown: isForBattle, options: ['none', ...Object.keys(weapons)].map((name) => [name]),
    get: (design) => Object.keys(weapons).find((kind) => partOf(design, 'weapon')?.[kind]) ?? 'none',
    set: (design: Design, kind: string) => { setPart(design, 'weapon', weapons[kind]); },
  },
  {
    label: 'Motor', shown: isHobby, ...choice(['motor'], 'stock'),
    options: motors.map(({ name, free_rpm: rpm }) => [name, `${(rpm / 1000).toFixed(1)}k rpm`]),
  },
  {
    label: 'Gear ratio', shown: isHobby, ...choice(['gear_ratio'], 3.5),
    range: [2, 12, 0.1], unit: ': 1', factor: 1, digits: 1,
  },
  {
    label: 'Cells', ...choice(['cells'], 'alkaline'),
    options: cells.map(({ name, full_volts: volts, mass }) => [name, `${volts} V, ${Math.round(1000 * mass)} g`]),
  }];
}

function rollersAt(end: string, { rollers }: Catalogue): Shelf['dials'] {
  const [key, at] = [`${end}_rollers`, capital(end)];
  const heights = choice<number[]>([key, 'heights'], [0.014]);
  return [{
    label: at, ...choice([key, 'kind'], 'plastic-13'),
    options: rollers.map(({ name, friction }) => [name, `friction ${friction}`]),
  }, {
    label: `${at} pairs`, options: [['1'], ['2'], ['3']],
    get: (design) => String(heights.get(design).length),
    set: (design: Design, count: string) => { heights.set(design, rollerHeights[Number(count) - 1] ?? []); },
  }, {
    label: `${at} thrust`, ...choice([key, 'thrust_deg'], end === 'front' ? 5 : 0),
    range: [0, 15, 0.5], unit: 'deg', factor: 1, digits: 1,
  }];
}

function brakeAt(end: string, { sponges }: Catalogue): Shelf['dials'] {
  const key = `${end}_brake`;
  const isFitted = (design: Design) => choiceOf(design, [key]) !== undefined;
  const clearance = choice([key, 'clearance'], 0.002);
  return [{
    label: `${capital(end)} sponge`, options: ['none', ...sponges.map(({ name }) => name)].map((name) => [name]),
    get: (design) => (isFitted(design) ? choice([key, 'sponge'], 'strong').get(design) : 'none'),
    set: (design: Design, sponge: string) => {
      setChoice(design, [key], sponge === 'none' ? undefined : { sponge, clearance: clearance.get(design) });
    },
  }, {
    label: `${capital(end)} clearance`, shown: isFitted, ...clearance, range: [0.0005, 0.006, 0.0005], ...millimetres,
  }];
}

function damperAt(place: string): Slider {
  return {
    label: `${capital(place)} weights`, range: [0, 0.02, 0.0001], unit: 'g', factor: 1000, digits: 1,
    get: choice(['mass_dampers', place], 0).get,
    set: (design, mass) => { setChoice(design, ['mass_dampers', place], mass < 0.001 ? undefined : mass); },
  };
}

export function shelvesOf(catalogue: Catalogue): Shelf[] {
  const { tires, shells } = catalogue;
  return [
    { title: 'Power', about: 'Speed wins the straights, and pull wins the start.', dials: power(catalogue) },
    {
      title: 'Tires', about: 'Grip gets a car away, but scrubs off speed in a bend.',
      dials: [
        {
          label: 'Compound', ...choice(['tires'], 'normal'),
          options: tires.map(({ name, friction }) => [name, `grip ${friction}`]),
        },
        { label: 'Diameter', ...choice(['tire_diameter'], 0.026), range: [0.022, 0.035, 0.0005], ...millimetres },
        { label: 'One-way wheels', shown: isHobby, ...choice(['one_way'], 'none'), options: ends },
      ],
    },
    {
      title: 'Rollers', about: 'They run along the walls. Thrust holds the car down, and costs time.',
      dials: ['front', 'rear'].flatMap((end) => rollersAt(end, catalogue)),
    },
    {
      title: 'Brakes', about: 'A sponge meets the road where it curves upwards, before a jump.',
      dials: ['front', 'rear'].flatMap((end) => brakeAt(end, catalogue)),
    },
    {
      title: 'Body', about: 'Loose weights and springs calm a landing.',
      dials: [
        {
          label: 'Shell', ...choice(['shell'], 'plain'),
          options: shells.map(({ name, drag_area: drag }) => [name, `drag ${Math.round(1e4 * drag)} cm²`]),
        },
        ...['front', 'side', 'rear'].map(damperAt),
        { label: 'Slide dampers', ...choice(['slide_dampers'], 'none'), options: ends },
        { label: 'Suspension', ...choice(['suspension'], 'none'), options: ends },
      ],
    },
  ];
}
