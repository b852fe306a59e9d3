// The web port's routes below /lobby.

/** In SI units. `min` and `max` are the class's. */
export interface Figure { value: number; min?: number; max?: number }
export type Figures = Partial<Record<string, Figure>>;

export interface Track {
  name: string;
  sha256: string;
  rules: string;
  length: number;
  closed: boolean;
  lanes: number;
  /** x and z in turn. */
  outline: number[];
}

export interface StockCar {
  name: string;
  legal_in: string[];
  has_chip: boolean;
  weapon: string | null;
  figures: Figures;
}

export interface Catalogue {
  motors: { name: string; free_rpm: number; stall_torque_nm: number }[];
  cells: { name: string; full_volts: number; mass: number }[];
  tires: { name: string; friction: number }[];
  rollers: { name: string; friction: number }[];
  sponges: { name: string; friction: number }[];
  shells: { name: string; drag_area: number; downforce_area: number }[];
}

export interface Listing {
  open: true;
  default_track: string;
  tracks: Track[];
  cars: StockCar[];
  catalogue: Catalogue;
}

export interface CarReport {
  name: string;
  figures: Figures;
  /** Null if it may race. */
  refusal: string | null;
  warnings: string[];
  /** In base64. A car that no rules could admit has none. */
  baked?: string;
}

export interface Order { track: string; seats: number; laps: number; friends: boolean; bot_strength: string }

export interface Match {
  id: string;
  state: 'lobby' | 'running' | 'finished' | 'aborted';
  /** The name inside the track's file, which need not be the listed one. */
  track: string;
  track_sha256: string;
  laps: number;
  /** Takes any free seat. */
  ticket: string;
  /** Only in the answer to the one who made the match. */
  start_key?: string;
  lineup: { bot: boolean }[];
}

const triesWhenBusy = 3;
const downloads = new Map<string, Promise<Uint8Array>>();

async function ask(path: string, body?: string): Promise<Response> {
  for (let tries = 1; ; ++tries) {
    const response = await fetch(`lobby${path}`, body === undefined ? {} : { method: 'POST', body }).catch(() => {
      throw new Error('The server does not answer. Is it still running?');
    });
    if (response.ok) return response;
    if (response.status !== 429 || tries === triesWhenBusy) {
      const { error } = await response.json().catch(() => ({})) as { error?: string };
      throw new Error(error ?? `The server answered with status ${response.status}.`);
    }
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

const askJson = async <Answer>(path: string, body?: string) => await (await ask(path, body)).json() as Answer;
const matchPath = (id: string, tail = '') => `/matches/${encodeURIComponent(id)}${tail}`;

export const fetchListing = () => askJson<Listing | { open: false }>('');
export const checkCar = (json: string, rules: string) =>
  askJson<CarReport>(`/rules/${encodeURIComponent(rules)}/check`, json);
export const createMatch = (order: Order) => askJson<Match>('/matches', JSON.stringify(order));
export const fetchMatch = (id: string) => askJson<Match>(matchPath(id));
export const startMatch = (id: string, key: string) =>
  askJson<Match>(matchPath(id, '/start'), JSON.stringify({ start_key: key }));
export const rematch = (id: string) => askJson<Match>(matchPath(id, '/again'), '');

/** Each is fetched once. */
export function fetchBaked(kind: 'tracks' | 'cars' | 'rules', name: string): Promise<Uint8Array> {
  const path = `/${kind}/${encodeURIComponent(name)}`;
  const bytes = downloads.get(path) ?? ask(path).then(async (response) => new Uint8Array(await response.arrayBuffer()));
  downloads.set(path, bytes);
  bytes.catch(() => downloads.delete(path));
  return bytes;
}

/** What a `LocalRace` needs beside its cars. */
export async function fetchCourse({ name, rules }: Track): Promise<{ track: Uint8Array; rules: Uint8Array }> {
  const baked = await Promise.all([fetchBaked('tracks', name), fetchBaked('rules', rules)]);
  return { track: baked[0], rules: baked[1] };
}
