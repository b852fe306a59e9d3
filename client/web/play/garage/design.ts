// A design is a car's file. The garage changes the keys that it knows, and keeps all others.

export interface Part { name: string; [key: string]: unknown }
export interface Design { name?: string; choices: Record<string, unknown>; parts?: Part[] }

const box = (size: number[], position: number[]) => ({ chassis_mount: { position }, shapes: [{ box: size }] });

/** In place of the electric one. Its name is that of the chosen part. */
const battleMotor: Part = {
  name: 'motor', type: 'motor', material: 'steel', mass: 0.017, drive_impulse_ns: 0.01, surface_top_speed_mps: 4.2,
  ...box([0.025, 0.015, 0.02], [0, 0.001, 0.026]),
};
const chip: Part = {
  name: 'chip', type: 'chip', material: 'abs', mass: 0.001, ...box([0.01, 0.002, 0.01], [0, 0.012, 0]),
};

export const weapons: Record<string, Part> = {
  blade: {
    name: 'weapon', type: 'weapon', material: 'steel', mass: 0.012, toughness_j: 40,
    blade: { torque_nm: 0.003, top_spin_rad_s: 180 }, chassis_mount: { position: [0, 0.008, -0.088] },
    shapes: [{ box: [0.014, 0.026, 0.004] }, { box: [0.014, 0.004, 0.026] }],
  },
  ram: {
    name: 'weapon', type: 'weapon', material: 'steel', mass: 0.012, toughness_j: 40,
    ram: { stroke: 0.03, force_n: 6, speed_mps: 4 }, ...box([0.02, 0.01, 0.03], [0, 0.004, -0.068]),
  },
  launcher: {
    name: 'weapon', type: 'weapon', material: 'aluminium', mass: 0.01,
    launcher: { dart_mass: 0.0015, dart_radius: 0.003, muzzle_speed_mps: 15 },
    ...box([0.008, 0.008, 0.04], [0, 0.01, -0.055]),
    look: [{ cylinder: { radius: 0.004, width: 0.04 }, rotation: [0, 0.70710678, 0, 0.70710678] }],
  },
};

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const partOf = (design: Design, name: string) => design.parts?.find((part) => part.name === name);

/** Undefined takes the part away. */
export function setPart(design: Design, name: string, part: Part | undefined): void {
  design.parts = (design.parts ?? []).filter((other) => other.name !== name);
  if (part) design.parts.push(structuredClone(part));
}

export const isForBattle = (design: Design) => partOf(design, 'motor')?.drive_impulse_ns !== undefined;

/** A battle car has a simple motor and a chip. A hobby car has the catalogue's motor, and no skills. */
export function fitForBattle(design: Design, forBattle: boolean): void {
  setPart(design, 'motor', forBattle ? battleMotor : undefined);
  setPart(design, 'chip', forBattle ? chip : undefined);
  setPart(design, 'weapon', forBattle ? weapons.launcher : undefined);
}

export function newDesign(forBattle: boolean): Design {
  const design = {
    name: 'my car',
    choices: {
      motor: 'torque', gear_ratio: 4, cells: 'nimh', tires: 'hard', shell: 'low',
      front_rollers: { kind: 'bearing-13', thrust_deg: 5, heights: [0.012, 0.024] },
      rear_rollers: { kind: 'bearing-19', heights: [0.012, 0.032] },
      front_brake: { sponge: 'mild', clearance: 0.002 },
      mass_dampers: { front: 0.0034, rear: 0.0047 },
    },
  };
  fitForBattle(design, forBattle);
  return design;
}

/** Undefined for a file that has comments or no `choices`. That can race, but cannot be changed here. */
export function readDesign(json: string): Design | undefined {
  try {
    const file: unknown = JSON.parse(json);
    if (!isObject(file) || !isObject(file.choices)) return undefined;
    const { parts = [] } = file;
    return Array.isArray(parts) && parts.every(isObject) ? file as unknown as Design : undefined;
  } catch {
    return undefined;
  }
}

/** A line for each choice and each part. */
export function writeDesign({ name, choices, parts = [] }: Design): string {
  const lines = (items: string[]) => items.map((item) => `\n    ${item}`).join(',');
  const chosen = Object.entries(choices).filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  const own = parts.length > 0 ? `,\n  "parts": [${lines(parts.map((part) => JSON.stringify(part)))}\n  ]` : '';
  return `{\n  "name": ${JSON.stringify(name ?? 'car')},\n  "choices": {${lines(chosen)}\n  }${own}\n}\n`;
}

export function choiceOf({ choices }: Design, [key, member]: [string, string?]): unknown {
  const value = choices[key];
  return member === undefined ? value : isObject(value) ? value[member] : undefined;
}

export function setChoice({ choices }: Design, [key, member]: [string, string?], value: unknown): void {
  const group = choices[key];
  choices[key] = member === undefined ? value : { ...(isObject(group) ? group : {}), [member]: value };
}
