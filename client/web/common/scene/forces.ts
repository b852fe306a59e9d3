import {
  Color, ConeGeometry, CylinderGeometry, InstancedMesh, Matrix4, MeshBasicMaterial, Quaternion,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

import type { Contact } from 'pitwall';

const mostArrows = 1024;
/** An arrow's length goes with the root of its force, so a tire and a crash both fit the picture. */
const metresAtOneNewton = 0.06;
const longestArrow = 0.5;
const againstTrack = new Color('#ffffff');
const againstCar = new Color('#ff2e63');

/** An arrow for each contact point, along the push that a car gets there. */
export class ForceArrows extends InstancedMesh {
  constructor() {
    super(
      mergeGeometries([
        new CylinderGeometry(0.0011, 0.0011, 0.8, 6).translate(0, 0.4, 0),
        new ConeGeometry(0.0038, 0.2, 8).translate(0, 0.9, 0),
      ]),
      new MeshBasicMaterial({ depthTest: false, transparent: true, toneMapped: false }), mostArrows);
    this.frustumCulled = false;
    this.renderOrder = 1;
    this.setColorAt(0, againstTrack);
  }

  show(contacts: Contact[]): void {
    const pushing = contacts.filter(({ force }) => force > 0).slice(0, mostArrows);
    this.count = pushing.length;
    pushing.forEach(({ position, normal, force, seatA, seatB }, index) => {
      const way = new Vector3(...normal).multiplyScalar(seatA === null && seatB !== null ? -1 : 1);
      const length = Math.min(metresAtOneNewton * Math.sqrt(force), longestArrow);
      this.setMatrixAt(index, new Matrix4().compose(new Vector3(...position),
        new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), way), new Vector3(1, length, 1)));
      this.setColorAt(index, seatA !== null && seatB !== null ? againstCar : againstTrack);
    });
    this.instanceMatrix.needsUpdate = true;
    if (this.instanceColor) this.instanceColor.needsUpdate = true;
  }
}
