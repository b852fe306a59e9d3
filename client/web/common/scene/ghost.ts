import { Group, Mesh, MeshPhongMaterial } from 'three';

import type { Frame } from 'pitwall';
import type { Race } from '../race.js';
import { PieceModel } from './pieces.js';

/** The car in seat 0 of another race, which can be seen through and casts no shadow. */
export class Ghost extends Group {
  /** By the index of the piece. */
  private readonly models = new Map<number, PieceModel>();

  constructor(race: Race) {
    super();
    race.pieces.forEach((piece, index) => {
      if (piece.seat === 0) this.models.set(index, new PieceModel(race, piece, index));
    });
    for (const model of this.models.values()) this.add(model);
    const material = new MeshPhongMaterial({
      color: '#8fe3ff', emissive: '#1b6f96', flatShading: true, transparent: true, opacity: 0.3, depthWrite: false,
    });
    this.traverse((part) => {
      if (part instanceof Mesh) Object.assign(part, { material, castShadow: false });
    });
  }

  show(frames: { from: Frame; to: Frame } | undefined, share: number): void {
    const [from, to] = [frames?.from.pieces(), frames?.to.pieces()];
    this.visible = frames !== undefined;
    for (const [index, model] of this.models) {
      const [start, end] = [from?.[index], to?.[index]];
      if (start && end) model.show(start, end, share, false);
    }
  }
}
