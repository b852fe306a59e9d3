import { Matrix4, PerspectiveCamera, Quaternion, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

import { across, isLane, sectionAt } from './route.js';
import type { Route } from './route.js';

/** The leader is seen from the front, with the field behind it. Any other car is chased. */
export type View = 'chase' | 'front' | 'track';

/** What the camera looks at. */
export interface Subject {
  position: Vector3;
  /** Where its nose points. */
  nose: Vector3;
}

const worldUp = new Vector3(0, 1, 0);
/** How far along the road the camera rides from a car. */
const standOff = 0.5;
/** It takes about this many frames to settle, as when the car takes a branch. */
const settlingFrames = 1.5;

/** The turn that takes -Z to `forward`, and +Y as near to `up` as it can. */
function facing(forward: Vector3, up: Vector3): Quaternion {
  return new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(new Vector3(), forward, up));
}

/**
 * The camera's axes about a car. It rides over the road, as another car would, so it stays between the
 * walls in a corner and goes round a loop. A car that is far from any road is followed by its nose.
 */
export function axesAbout(route: Route, { position, nose }: Subject, view: View): Quaternion {
  const near = route.nearest(position, nose);
  if (!near || near.apart > near.section.width / 2 + 1) return facing(nose.clone().setY(0), worldUp);
  const { way, section } = near;
  const ahead = view === 'front' ? 1 : -1;
  const aside = position.clone().sub(across(section, 0)).dot(new Vector3(...section.right));
  const [eye, foot, up] = [new Vector3(), new Vector3(), new Vector3()];
  // The mean of a few places, so that the road's facets do not shake the picture.
  const steps = [-0.12, -0.06, 0, 0.06, 0.12];
  for (const step of steps) {
    const [here, there] = [0, ahead * standOff].map((along) => sectionAt(way, section.distance + along + step));
    if (!here || !there) continue;
    const room = isLane(there) ? 0 : there.width / 2;
    const offset = 0.5 * Math.min(Math.max(aside, -room), room) - (ahead > 0 ? Math.min(0.3 * room, 0.12) : 0);
    eye.add(across(there, offset));
    foot.add(across(here, isLane(here) ? 0 : aside));
    up.add(new Vector3(...here.up)).add(new Vector3(...there.up));
  }
  return facing(eye.sub(foot).multiplyScalar(ahead), up);
}

/** Rides with a subject. Dragging, pinching and the wheel move it about the subject. */
export class CameraRig {
  readonly camera = new PerspectiveCamera(46);
  /** Of the frame in which the boom stands. */
  readonly axes = new Quaternion();
  /** From the subject, in `axes`. The controls move it. */
  private readonly boom = new PerspectiveCamera();
  private readonly controls: OrbitControls;
  private view?: View;

  /** With no canvas, the user cannot move it. */
  constructor(canvas: HTMLCanvasElement | null, private route: Route, onMove: () => void) {
    this.controls = new OrbitControls(this.boom, canvas);
    Object.assign(this.controls, { enablePan: false, minDistance: 0.15, maxPolarAngle: 1.5 });
    this.controls.maxDistance = 4 * this.reach();
    this.controls.addEventListener('change', onMove);
  }

  get offset(): Vector3 {
    return this.boom.position;
  }

  /** `frames` have passed since the last picture. Give Infinity for a cut. */
  aim(view: View, subject: Subject, frames: number): void {
    const isCut = this.frameView(view);
    const { camera, axes, offset } = this;
    const distance = offset.length();
    const wanted = view === 'track' ? new Quaternion() : axesAbout(this.route, subject, view);
    axes.slerp(wanted, isCut ? 1 : 1 - Math.exp(-frames / settlingFrames));
    camera.up.copy(worldUp).applyQuaternion(axes);
    camera.position.copy(offset).applyQuaternion(axes).add(subject.position);
    // A car stands low in the picture, to leave room for the road beyond it.
    camera.lookAt(subject.position.clone().addScaledVector(camera.up, view === 'track' ? 0 : 0.14 * distance));
    camera.near = distance / 12;
    camera.far = 20 * this.reach() + 400;
    camera.updateMatrixWorld();
  }

  /** A narrow picture takes a wider angle, the more so if the whole track must fit in it. */
  fit(aspect: number): void {
    Object.assign(this.camera, { aspect, zoom: Math.min((this.view === 'track' ? 0.8 : 1.25) * aspect, 1) })
      .updateProjectionMatrix();
  }

  dispose(): void {
    if (this.controls.domElement) this.controls.dispose();
  }

  private reach(): number {
    return this.route.bounds.getSize(new Vector3()).length();
  }

  /** Gives whether the view is a new one. */
  private frameView(view: View): boolean {
    if (view === this.view) return false;
    this.view = view;
    // It must see over the fences of a lane.
    const height = this.route.hasLanes ? 0.23 : 0.18;
    if (view === 'track') this.offset.set(0.45, 0.65, 0.6).multiplyScalar(this.reach());
    else this.offset.set(0, height, view === 'front' ? -standOff : standOff);
    this.controls.update();
    return true;
  }
}
