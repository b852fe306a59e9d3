import {
  AdditiveBlending, ConeGeometry, Group, Mesh, MeshBasicMaterial, OctahedronGeometry, Vector3,
} from 'three';

import type { History } from '../race.js';
import { seededRandom } from './textures.js';

const sparkFrames = 9;
const sparkCount = 12;

function glow(color: string, opacity: number): MeshBasicMaterial {
  return new MeshBasicMaterial({ color, opacity, transparent: true, depthWrite: false, toneMapped: false });
}

/** How many frames ago the last of these happened. */
function age(frames: { frame: number }[], position: number): number {
  return position - 1 - (frames.findLast(({ frame }) => frame + 1 <= position)?.frame ?? -Infinity);
}

/** A flame after a boost and sparks after a hit, in one car's frame. They depend on the frame alone. */
export class CarEffects extends Group {
  private readonly flame = new Group();
  private readonly sparks = new Group();

  /** `tailZ` is where the car ends. The flame lasts as long as the rules' boost. */
  constructor(private seat: number, tailZ: number, private flameFrames: number) {
    super();
    const cone = (radius: number, length: number) =>
      new ConeGeometry(radius, length, 10).translate(0, length / 2, 0).rotateX(Math.PI / 2);
    this.flame.add(new Mesh(cone(0.01, 0.13), glow('#ff7a1a', 0.75)),
      new Mesh(cone(0.006, 0.08), Object.assign(glow('#ffe9a8', 1), { blending: AdditiveBlending })));
    this.flame.position.set(0, 0.002, tailZ - 0.01);

    const random = seededRandom(seat + 1);
    const [shard, light] = [new OctahedronGeometry(0.002).scale(1, 1, 6), glow('#ffd866', 1)];
    for (let count = 0; count < sparkCount; ++count) {
      const spark = new Mesh(shard, light);
      spark.position.copy(new Vector3(random() - 0.5, 0.1 + 0.5 * random(), 1.6 * (random() - 0.5))).setLength(0.1);
      spark.lookAt(0, 0, 0);
      this.sparks.add(spark);
    }
    this.add(this.flame, this.sparks);
  }

  show({ inputs, events }: History, position: number): void {
    const boosted = age(inputs.filter(({ seat, skill, action, effect }) =>
      seat === this.seat && skill === 'boost' && action === 'press' && effect === 'acted'), position);
    this.flame.visible = boosted < this.flameFrames;
    this.flame.scale.z = 1 + 0.2 * Math.sin(2.3 * position);
    const struck = age(events.filter(({ seat, kind }) => seat === this.seat && kind === 'hit'), position);
    this.sparks.visible = struck < sparkFrames;
    this.sparks.scale.setScalar(0.6 + (0.7 * Math.min(struck, sparkFrames)) / sparkFrames);
  }
}
