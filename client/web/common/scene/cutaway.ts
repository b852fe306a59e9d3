import { Mesh, MeshBasicMaterial, Vector2, Vector3 } from 'three';
import type { Material, Object3D } from 'three';

import type { CameraRig } from './camera.js';

// All in the camera's axes. The hole is a cone from the eye to the car, which flares near the eye.
const declarations = 'uniform vec3 cutTarget; uniform vec3 cutUp; uniform vec2 cutSize;\n';
const cut = `
  vec3 cutPoint = -vViewPosition;
  float cutReach = length(cutTarget);
  float cutShare = dot(cutPoint, cutTarget) / (cutReach * cutReach);
  float cutRadius = cutSize.x * cutShare * (4.0 - 3.0 * cutShare);
  float cutGrain = fract(52.9829 * fract(dot(gl_FragCoord.xy, vec2(0.0671106, 0.00583715))));
  if ((1.0 - cutShare) * cutReach > 0.04 && dot(cutPoint - cutTarget, cutUp) > cutSize.y &&
      length(cutPoint - cutShare * cutTarget) < cutRadius * (0.85 + 0.3 * cutGrain)) discard;
`;

/** Opens a hole in whatever stands between the camera and its car: a wall, a bridge, a roof or a tree. */
export class Cutaway {
  private readonly uniforms = {
    cutTarget: { value: new Vector3(0, 0, -1) },
    cutUp: { value: new Vector3() },
    /** The hole's radius at the car, and the height above the car at which it begins. */
    cutSize: { value: new Vector2() },
  };

  /** Lets the hole pass through every lit surface of these. */
  pierce(...objects: Object3D[]): void {
    for (const object of objects) {
      object.traverse((part) => {
        if (part instanceof Mesh) for (const material of [part.material as Material].flat()) this.adapt(material);
      });
    }
  }

  /** With no car there is no hole. */
  aim({ camera, offset }: CameraRig, car?: Vector3): void {
    const { cutTarget, cutUp, cutSize } = this.uniforms;
    if (car) cutTarget.value.copy(car).applyMatrix4(camera.matrixWorldInverse);
    cutUp.value.copy(camera.up).transformDirection(camera.matrixWorldInverse);
    // From behind, the car is narrow and the fences beside it hide nothing. From the side, neither holds.
    const sideOn = Math.min(1, (2 * Math.abs(offset.x)) / Math.hypot(offset.x, offset.z, 1e-6));
    const floor = Math.min(0.04, 0.2 * offset.y) * (1 - sideOn) - 0.004 * sideOn;
    cutSize.value.set(car ? 0.05 + 0.07 * sideOn : 0, floor);
  }

  private adapt(material: Material): void {
    if (material instanceof MeshBasicMaterial) return;
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, this.uniforms);
      shader.fragmentShader = declarations + shader.fragmentShader.replace('#include <clipping_planes_fragment>', cut);
    };
  }
}
