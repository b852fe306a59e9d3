// What never changes in a scene. Its server writes the structs of the C ABI, so the package's code reads them.
import type { PieceState } from 'pitwall';
import type { Race } from '../common/race.js';
import { imageFacts, surfaceMaterial, surfaceOf } from '../src/art.js';
import * as layouts from '../src/layouts.js';
import { Wasm } from '../src/wasm.js';
import { zoneCut, zoneEffects } from '../src/zones.js';

/** In bytes. */
type Span = [from: number, to: number];

export interface DrawingOutline {
  route: Span;
  branches: Span;
  pieces: {
    facts: Span;
    name: string;
    look: Span;
    colliders: Span;
    surfaces: { facts: Span; mesh: Span }[];
    fixed: Pick<PieceState, 'position' | 'rotation'> | null;
  }[];
  zones: { facts: Span; name: string; cuts: Span }[];
  images: { facts: Span; file: Span }[];
}

export type Drawing = Pick<Race, 'route' | 'branches' | 'pieces' | 'zones' | 'mesh' | 'surfaces' | 'image'>;

function present<Item>(item: Item | undefined): Item {
  if (item === undefined) throw new RangeError('the scene lacks something that it names');
  return item;
}

export async function drawingOf(outline: DrawingOutline, data: ArrayBuffer): Promise<Drawing> {
  // It has the words for kinds and materials.
  const wasm = await Wasm.load();
  const all = <Item>(layout: layouts.Layout<Item>, span: Span) => wasm.decode(layout, data.slice(...span));
  const one = <Item>(layout: layouts.Layout<Item>, span: Span) => present(all(layout, span)[0]);
  return {
    route: all(layouts.section, outline.route),
    branches: layouts.byBranch(all(layouts.section, outline.branches)),
    pieces: outline.pieces.map(({ facts, name }) => ({ name, ...one(layouts.piece, facts) })),
    zones: outline.zones.map(({ facts, name, cuts }) =>
      ({ name, cuts: all(zoneCut, cuts), ...one(zoneEffects, facts) })),
    mesh: (piece, kind) => layouts.meshOf(data.slice(...outline.pieces[piece]?.[kind ?? 'look'] ?? [0, 0])),
    surfaces: (piece) => present(outline.pieces[piece]).surfaces
      .map(({ facts, mesh }) => surfaceOf(one(surfaceMaterial, facts), data.slice(...mesh))),
    image: (index) => {
      const { facts, file } = present(outline.images[index]);
      return { ...one(imageFacts, facts), file: new Uint8Array(data.slice(...file)) };
    },
  };
}
