import {
  Box3, DirectionalLight, Fog, HemisphereLight, Mesh, NeutralToneMapping, Scene,
  Sprite, SpriteMaterial, Vector3, WebGLRenderer,
} from 'three';

import type { Frame } from 'pitwall';
import { seatColour } from '../palette.js';
import { leaderOf } from '../race.js';
import type { Follow, History, Race } from '../race.js';
import { CameraRig, headingOf } from './camera.js';
import { CarEffects } from './effects.js';
import { ForceArrows } from './forces.js';
import { climateOf, landscape, sky } from './landscape.js';
import { PieceModel } from './pieces.js';
import { across, Route } from './route.js';
import { Sharpness } from './sharpness.js';
import { numberDisc } from './textures.js';
import { trackside } from './trackside.js';
import { ZoneModel } from './zones.js';

const towardsSun = new Vector3(-0.5, 0.75, 0.42).normalize();

export interface Shot {
  from: Frame;
  to: Frame;
  /** How far from one frame to the other. */
  share: number;
  follow: Follow;
  /** For flames and sparks. */
  history: History;
  /** Whether to show colliders and contact forces. */
  forces?: boolean;
  /** Whether another picture follows at once. */
  moving: boolean;
}

export interface StageOptions {
  /** Called when the user has moved the camera, so that a still picture can be drawn again. */
  onMove?: () => void;
  /** For a scene, which has no referee and may have no route. `ground` is its endless plane. */
  scene?: { ground: boolean; bounds: Box3 };
}

function numberTag(seat: number): Sprite {
  const tag = new Sprite(new SpriteMaterial({
    map: numberDisc(seat, seatColour(seat)), sizeAttenuation: false, fog: false, toneMapped: false,
  }));
  tag.center.set(0.5, -0.25);
  tag.scale.setScalar(0.028);
  return tag;
}

/** How far the chassis reaches back from the car's origin. */
function tailOf(race: Race, seat: number): number {
  const chassis = race.pieces.findIndex((piece) => piece.seat === seat && piece.kind === 'chassis');
  return new Box3().setFromArray(race.mesh(chassis, 'colliders').positions).max.z + 0.02;
}

/** Draws one race in 3D. */
export class Stage {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly sun = new DirectionalLight('#fff3df', 2.3);
  private readonly fog: Fog;
  private readonly sky: Mesh;
  private readonly route: Route;
  private readonly rig: CameraRig;
  private readonly models: PieceModel[];
  private readonly zones: ZoneModel[];
  private readonly sharpness = new Sharpness();
  private readonly arrows = new ForceArrows();
  /** By seat. */
  private readonly tags: Sprite[];
  private readonly effects: CarEffects[];

  /** Fills `holder` with a canvas, which the page must size. Without WebGL 2 it says so there, and gives nothing. */
  static open(holder: HTMLElement, race: Race, options: StageOptions = {}): Stage | undefined {
    const canvas = document.createElement('canvas');
    holder.replaceChildren(canvas);
    if (canvas.getContext('webgl2', { antialias: true })) return new Stage(canvas, race, options);
    holder.replaceChildren('This browser has no WebGL 2, so it cannot draw the race.');
    return undefined;
  }

  private constructor(private canvas: HTMLCanvasElement, race: Race, private options: StageOptions) {
    const { scene, onMove = () => undefined } = options;
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = NeutralToneMapping;
    this.route = new Route(race);
    if (scene && race.route.length === 0) this.route.bounds.copy(scene.bounds);
    this.rig = new CameraRig(canvas, this.route, onMove);

    const climate = climateOf(this.route);
    const hasRoad = race.pieces.some(({ kind }) => kind === 'road');
    const groundY = scene?.ground ? -0.0005 : this.route.bounds.min.y - (hasRoad ? 0.035 : 0.3);
    this.models = race.pieces.map((piece, index) => new PieceModel(race, piece, index));
    this.zones = race.zones.map((zone) => new ZoneModel(zone, [race.route, ...race.branches].flat()));
    this.tags = race.seats.map((_, seat) => numberTag(seat));
    const boostFrames = race.rule('skills.boost.frames') ?? 0;
    this.effects = race.seats.map((_, seat) => new CarEffects(seat, tailOf(race, seat), boostFrames));
    this.sky = sky(climate);
    this.scene.fog = this.fog = new Fog(climate.horizon);
    this.light();
    this.scene.add(this.sky, this.arrows, ...this.models, ...this.zones, ...this.tags, ...this.effects);
    if (race.route.length > 0 || scene?.ground) this.scene.add(landscape(climate, this.route, groundY));
    if (race.route.length > 0) this.scene.add(trackside(this.route, hasRoad, groundY, climate.kerb));
  }

  draw(shot: Shot): void {
    const [from, to] = [shot.from.pieces(), shot.to.pieces()];
    this.models.forEach((model, index) => {
      const [start, end] = [from[index], to[index]];
      if (start && end) model.show(start, end, shot.share, shot.forces ?? false);
    });
    for (const zone of this.zones) zone.show((shot.from.state.frame + shot.share) / 60);
    this.arrows.show(shot.forces ? shot.from.contacts() : []);
    this.placeCars(shot);
    this.fit(this.sharpness.next(shot.moving));
    this.renderer.render(this.scene, this.rig.camera);
  }

  dispose(): void {
    this.rig.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private light(): void {
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(1536);
    this.sun.shadow.radius = 2;
    this.scene.add(this.sun, this.sun.target, new HemisphereLight('#eef3ff', '#c4c2b8', 1.6));
  }

  private placeCars({ from, to, share, follow, forces, history }: Shot): void {
    const [cars, next] = [from.cars(), to.cars()];
    const followed = cars.length === 0 ? 'track' : follow === 'leader' ? leaderOf(cars) : follow;
    if (followed === 'track') this.look(followed, this.route.bounds.getCenter(new Vector3()), 0);
    cars.forEach((car, seat) => {
      const after = next[seat]?.onCourse && from.state.round === to.state.round ? next[seat] : car;
      const progress = car.progress + (after.progress - car.progress) * share;
      const distance = progress * from.state.laps * this.route.length;
      const place = car.onCourse
        ? new Vector3(...car.position).lerp(new Vector3(...after.position), share)
        : across(this.route.at(distance), 0);
      if (seat === followed && this.options.scene) this.look(seat, place, headingOf(car, after, share));
      else if (seat === followed) {
        this.look(follow, place, this.route.heading(this.route.abreast(place, distance), 0.8));
      }
      const [tag, effects] = [this.tags[seat], this.effects[seat]];
      if (!tag || !effects) return;
      effects.visible = car.onCourse && !forces;
      effects.position.copy(place);
      effects.quaternion.fromArray(car.rotation);
      effects.show(history, from.state.frame + share);
      tag.visible = car.onCourse;
      tag.position.copy(place).y += 0.045;
    });
  }

  /** The haze and the shadows reach as far as the camera stands back. */
  private look(follow: Follow, target: Vector3, heading: number): void {
    this.rig.aim(follow, target, heading);
    const { camera, distance } = this.rig;
    this.sky.position.copy(camera.position);
    this.sky.scale.setScalar(camera.far / 2);
    Object.assign(this.fog, { near: 5 + distance, far: 75 + 3 * distance });

    const reach = 2.6 + 0.6 * distance;
    this.sun.target.position.copy(target);
    this.sun.position.copy(target).addScaledVector(towardsSun, 2 * reach);
    this.sun.shadow.normalBias = reach / 700;
    Object.assign(this.sun.shadow.camera, {
      left: -reach, right: reach, top: reach, bottom: -reach, near: 0, far: 4 * reach,
    }).updateProjectionMatrix();
  }

  private fit(sharpness: number): void {
    const { clientWidth, clientHeight } = this.canvas;
    const scale = sharpness * Math.min(devicePixelRatio, 2);
    const [width, height] = [Math.round(clientWidth * scale), Math.round(clientHeight * scale)];
    if (width !== this.canvas.width || height !== this.canvas.height) {
      this.renderer.setSize(width, height, false);
    }
    this.rig.camera.aspect = clientWidth / clientHeight;
    this.rig.camera.zoom = Math.min(this.rig.camera.aspect, 1);
    this.rig.camera.updateProjectionMatrix();
  }
}
