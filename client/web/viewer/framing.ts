// Where the camera looks in a scene, which has no route to go by.
import { Box3, Matrix4, Quaternion, Vector3 } from 'three';

import { framesPerSecond } from 'pitwall';
import type { Source } from './source.js';

/** Round all that moves in the first second. Later, a body that falls would take the camera with it. */
export function openingBounds(source: Source): Box3 {
  const { race } = source;
  const moving = race.pieces.some(({ kind }) => kind !== 'scenery');
  const boxes = race.pieces.map(({ kind }, index) =>
    (moving && kind === 'scenery' ? undefined : new Box3().setFromArray(race.mesh(index).positions)));
  const bounds = new Box3();
  for (let frame = 0; frame <= Math.min(source.last, framesPerSecond); frame += 10) {
    source.around(frame)[0].pieces().forEach(({ position, rotation, visible }, index) => {
      const pose = new Matrix4().makeRotationFromQuaternion(new Quaternion(...rotation)).setPosition(...position);
      const box = boxes[index];
      if (box && visible) bounds.union(box.clone().applyMatrix4(pose));
    });
  }
  return (bounds.isEmpty() ? bounds.expandByPoint(new Vector3()) : bounds).expandByScalar(0.1);
}
