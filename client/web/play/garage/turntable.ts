import type { Race } from 'pitwall';
import {
  Box3, CylinderGeometry, DirectionalLight, Group, HemisphereLight, Mesh, MeshBasicMaterial, MeshLambertMaterial,
  NeutralToneMapping, PerspectiveCamera, Quaternion, Scene, Texture, TorusGeometry, Vector3, WebGLRenderer,
} from 'three';
import type { BufferGeometry, Material, Object3D } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

import { imagesOf } from '../../common/scene/looks.js';
import { PieceModel } from '../../common/scene/pieces.js';
import { eachFrame, prefersStill } from '../widgets.js';

const radius = 0.115;

function release(object: Object3D): void {
  object.traverse((part) => {
    const { geometry, material } = part as { geometry?: BufferGeometry; material?: Material | Material[] };
    const materials = [material ?? []].flat();
    const maps = materials.flatMap((each) => Object.values(each).filter((value) => value instanceof Texture));
    for (const resource of [geometry ?? [], materials, maps].flat()) resource.dispose();
  });
}

function showroom(): Object3D[] {
  const plate = new Mesh(new CylinderGeometry(radius, radius, 0.006, 72).translate(0, -0.003, 0),
    new MeshLambertMaterial({ color: '#566074' }));
  plate.receiveShadow = true;
  const rim = new Mesh(new TorusGeometry(radius, 0.0009, 6, 96).rotateX(Math.PI / 2),
    new MeshBasicMaterial({ color: '#ff4747' }));
  const lamp = new DirectionalLight('#fff6e8', 2.4);
  lamp.position.set(-0.2, 0.5, -0.15);
  lamp.castShadow = true;
  lamp.shadow.radius = 4;
  Object.assign(lamp.shadow.camera, { left: -radius, right: radius, top: radius, bottom: -radius, near: 0.1, far: 1 });
  return [plate, rim, lamp, new HemisphereLight('#eef3ff', '#8b90a0', 1.9)];
}

/** One car under lights, which the player can turn. */
export class Turntable {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene().add(...showroom());
  private readonly camera = new PerspectiveCamera(28, 1, 0.02, 5);
  private car = new Group();
  private drawn = '';

  /** Undefined without WebGL 2. */
  static open(holder: HTMLElement, signal: AbortSignal): Turntable | undefined {
    const canvas = document.createElement('canvas');
    holder.replaceChildren(canvas);
    return canvas.getContext('webgl2', { antialias: true }) ? new Turntable(canvas, signal) : undefined;
  }

  private constructor(private canvas: HTMLCanvasElement, signal: AbortSignal) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = NeutralToneMapping;
    this.camera.position.set(-0.26, 0.15, -0.24);
    const controls = Object.assign(new OrbitControls(this.camera, canvas), {
      enablePan: false, minDistance: 0.2, maxDistance: 0.8, maxPolarAngle: 1.55, autoRotate: !prefersStill(),
    });
    controls.target.y = 0.005;
    controls.addEventListener('start', () => { controls.autoRotate = false; });
    let lastMs = performance.now();
    eachFrame(signal, (nowMs) => {
      controls.update(Math.min((nowMs - lastMs) / 1000, 0.1));
      lastMs = nowMs;
      this.draw();
    });
    signal.addEventListener('abort', () => {
      controls.dispose();
      this.renderer.dispose();
      this.renderer.forceContextLoss();
    });
  }

  /** Seat 0's car, as it stands on the grid. */
  show(race: Race): void {
    const states = race.frame().pieces();
    const { position = [0, 0, 0], rotation = [0, 0, 0, 1] } = race.cars()[0] ?? {};
    imagesOf(race).addEventListener('decoded', () => { this.drawn = ''; });
    const car = new Group();
    race.pieces.forEach((piece, index) => {
      const state = states[index];
      if (piece.seat !== 0 || !state?.visible) return;
      const model = new PieceModel(race, piece, index);
      model.show(state, state, 0, false);
      car.add(model);
    });
    car.quaternion.copy(new Quaternion(...rotation).invert());
    car.position.copy(new Vector3(...position).negate().applyQuaternion(car.quaternion));
    const bounds = new Box3().setFromObject(car, true);
    car.position.sub(bounds.getCenter(new Vector3()).setY(bounds.min.y));
    release(this.car.removeFromParent());
    this.scene.add(this.car = car);
  }

  /** Only when something has changed. */
  private draw(): void {
    const { canvas: { clientWidth: width, clientHeight: height }, camera, renderer } = this;
    const picture = [width, height, this.car.id, ...camera.position.toArray().map((x) => x.toFixed(5))].join();
    if (picture === this.drawn || width * height === 0) return;
    this.drawn = picture;
    const scale = Math.min(devicePixelRatio, 2);
    const size = [Math.round(width * scale), Math.round(height * scale)] as const;
    if (size[0] !== this.canvas.width || size[1] !== this.canvas.height) renderer.setSize(...size, false);
    camera.aspect = width / height;
    camera.zoom = Math.min(camera.aspect / 1.4, 1.15);
    camera.updateProjectionMatrix();
    renderer.render(this.scene, camera);
  }
}
