import { PerspectiveCamera, Quaternion, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

import type { Car } from 'pitwall';
import type { Follow } from '../race.js';
import type { Route } from './route.js';

const up = new Vector3(0, 1, 0);

/** Rides with a target and turns with the road. Dragging and the wheel move it about the target. */
export class CameraRig {
  readonly camera = new PerspectiveCamera(42);
  /** Stands in the target's frame, where the controls move it. */
  private readonly boom = new PerspectiveCamera();
  private readonly controls: OrbitControls;
  private shot = '';

  constructor(canvas: HTMLCanvasElement, private route: Route, onMove: () => void) {
    this.controls = new OrbitControls(this.boom, canvas);
    Object.assign(this.controls, { enablePan: false, minDistance: 0.15, maxPolarAngle: 1.53 });
    this.controls.maxDistance = 4 * this.reach();
    this.controls.addEventListener('change', onMove);
  }

  /** From the target. */
  get distance(): number {
    return this.boom.position.length();
  }

  aim(follow: Follow, target: Vector3, heading: number): void {
    this.frameShot(follow);
    const { camera } = this;
    camera.position.copy(this.boom.position).applyAxisAngle(up, heading).add(target);
    // A car stands low in the picture, to leave room for the road beyond it.
    camera.lookAt(follow === 'track' ? target : target.clone().addScaledVector(up, 0.11 * this.distance));
    camera.near = this.distance / 12;
    camera.far = 20 * this.reach() + 400;
    camera.updateProjectionMatrix();
  }

  dispose(): void {
    this.controls.dispose();
  }

  private reach(): number {
    return this.route.bounds.getSize(new Vector3()).length();
  }

  /** The leader is seen from the front, with the field behind it. Any other car is chased. */
  private frameShot(follow: Follow): void {
    const shot = typeof follow === 'number' ? 'chase' : follow;
    if (shot === this.shot) return;
    this.shot = shot;
    if (shot === 'track') this.boom.position.set(0.5, 0.8, 0.7).multiplyScalar(this.reach());
    else if (shot === 'leader') this.boom.position.set(-0.16, 0.19, -0.56);
    else this.boom.position.set(-0.1, 0.17, 0.52);
    this.controls.update();
  }
}

/** The turn about +Y that points -Z along the car's nose, `share` of the way to the next frame. */
export function headingOf(from: Car, to: Car, share: number): number {
  const nose = new Vector3(0, 0, -1)
    .applyQuaternion(new Quaternion(...from.rotation).slerp(new Quaternion(...to.rotation), share));
  return Math.atan2(-nose.x, -nose.z);
}
