import {
  Box3, DirectionalLight, Fog, Group, HemisphereLight, Matrix4, NeutralToneMapping, Quaternion, Scene,
  Sprite, SpriteMaterial, Vector3, WebGLRenderer,
} from 'three';

import { framesPerSecond } from 'pitwall';
import type { Frame, Piece } from 'pitwall';
import { seatColour } from '../palette.js';
import { leaderOf } from '../race.js';
import type { Follow, History, Race } from '../race.js';
import { CameraRig } from './camera.js';
import type { Subject, View } from './camera.js';
import { Cutaway } from './cutaway.js';
import { CarEffects } from './effects.js';
import { ForceArrows } from './forces.js';
import { Ghost } from './ghost.js';
import { climateOf, landscape, sky } from './landscape.js';
import { imagesOf } from './looks.js';
import { PieceModel } from './pieces.js';
import { across, Route } from './route.js';
import { Sharpness } from './sharpness.js';
import { numberDisc } from './textures.js';
import { trackside } from './trackside.js';
import { ZoneModel } from './zones.js';

const towardsSun = new Vector3(-0.5, 0.75, 0.42).normalize();
const sunAxes = new Quaternion().setFromRotationMatrix(
  new Matrix4().lookAt(towardsSun, new Vector3(), new Vector3(0, 1, 0)));
const shadowTexels = 1536;

export interface Shot {
  from: Frame;
  to: Frame;
  /** How far from one frame to the other. */
  share: number;
  follow: Follow;
  /** The frames of the options' ghost. Without them it is not drawn. */
  ghost?: { from: Frame; to: Frame };
  /** For flames and sparks. */
  history: History;
  /** Whether to show colliders and contact forces. */
  forces?: boolean;
  /** Whether another picture follows at once. */
  moving: boolean;
}

export interface StageOptions {
  /** Called when a still picture must be drawn again, as after the user has moved the camera. */
  onMove?: () => void;
  /** False leaves the pointer to the page, so that the user cannot move the camera. */
  orbit?: boolean;
  /** Another race on the same track, whose seat 0 is drawn as a ghost. */
  ghost?: Race;
  /** For a scene, which has no referee and may have no route. `ground` is its endless plane. */
  scene?: { ground: boolean; bounds: Box3 };
}

const isFixed = (piece?: Piece) => piece?.kind === 'road' || piece?.kind === 'wall' || piece?.kind === 'scenery';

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
  private readonly sky: Group;
  private readonly route: Route;
  private readonly isScene: boolean;
  private readonly rig: CameraRig;
  private readonly models: PieceModel[];
  private readonly ghost?: Ghost;
  private readonly zones: ZoneModel[];
  private readonly sharpness = new Sharpness();
  private readonly cutaway = new Cutaway();
  /** Of the last picture. */
  private last?: { position: number; followed: Follow };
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

  private constructor(private canvas: HTMLCanvasElement, race: Race, options: StageOptions) {
    const { scene, orbit = true, onMove = () => undefined } = options;
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = NeutralToneMapping;
    canvas.addEventListener('webglcontextrestored', onMove);
    imagesOf(race).addEventListener('decoded', onMove);
    this.isScene = scene !== undefined;
    this.route = new Route(race);
    if (scene && race.route.length === 0) this.route.bounds.copy(scene.bounds);
    this.rig = new CameraRig(orbit ? canvas : null, this.route, onMove);

    const climate = climateOf(this.route);
    const hasRoad = race.pieces.some(({ kind }) => kind === 'road');
    // A course of lanes lies on the floor.
    const clearance = !hasRoad ? 0.3 : this.route.hasLanes ? 0.004 : 0.035;
    const groundY = scene?.ground ? -0.0005 : this.route.bounds.min.y - clearance;
    this.models = race.pieces.map((piece, index) => new PieceModel(race, piece, index));
    this.zones = race.zones.map((zone) => new ZoneModel(zone, this.route));
    this.tags = race.seats.map((_, seat) => numberTag(seat));
    const boostFrames = race.rule('skills.boost.frames') ?? 0;
    this.effects = race.seats.map((_, seat) => new CarEffects(seat, tailOf(race, seat), boostFrames));
    this.sky = sky(climate);
    this.scene.fog = this.fog = new Fog(climate.horizon);
    this.light();
    this.scene.add(this.sky, this.arrows, ...this.models, ...this.zones, ...this.tags, ...this.effects);
    if (options.ghost) this.scene.add(this.ghost = new Ghost(options.ghost));
    const dressing = new Group();
    const hasScenery = race.pieces.some(({ kind }) => kind === 'scenery');
    if (race.route.length > 0 || scene?.ground) dressing.add(landscape(climate, this.route, groundY, hasScenery));
    if (race.route.length > 0) dressing.add(trackside(this.route, hasRoad, groundY, climate.kerb));
    this.scene.add(dressing);
    this.cutaway.pierce(dressing, ...this.zones, ...this.models.filter((_, index) => isFixed(race.pieces[index])));
  }

  draw(shot: Shot): void {
    if (this.canvas.clientWidth === 0 || this.canvas.clientHeight === 0) return;
    const [from, to] = [shot.from.pieces(), shot.to.pieces()];
    this.models.forEach((model, index) => {
      const [start, end] = [from[index], to[index]];
      if (start && end) model.show(start, end, shot.share, shot.forces ?? false);
    });
    this.ghost?.show(shot.ghost, shot.share);
    for (const zone of this.zones) zone.show((shot.from.state.frame + shot.share) / framesPerSecond);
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
    this.sun.shadow.mapSize.setScalar(shadowTexels);
    this.sun.shadow.radius = 2;
    this.scene.add(this.sun, this.sun.target, new HemisphereLight('#eef3ff', '#c4c2b8', 1.6));
  }

  private placeCars({ from, to, share, follow, forces, history, moving }: Shot): void {
    const [cars, next] = [from.cars(), to.cars()];
    const followed = cars.length === 0 ? 'track' : follow === 'leader' ? leaderOf(cars) : follow;
    const position = from.state.frame + share * (to.state.frame - from.state.frame);
    const frames = moving && this.last?.followed === followed ? Math.abs(position - this.last.position) : Infinity;
    this.last = { position, followed };
    if (followed === 'track') {
      this.look('track', { position: this.route.bounds.getCenter(new Vector3()), nose: new Vector3() }, frames);
    }
    cars.forEach((car, seat) => {
      const isSameRun = next[seat]?.onCourse && next[seat].respawns === car.respawns;
      const after = (isSameRun && from.state.round === to.state.round ? next[seat] : car) ?? car;
      const rotation = new Quaternion(...car.rotation).slerp(new Quaternion(...after.rotation), share);
      const subject = car.onCourse
        ? {
          position: new Vector3(...car.position).lerp(new Vector3(...after.position), share),
          nose: new Vector3(0, 0, -1).applyQuaternion(rotation),
        }
        : this.roadAt(car.progress * from.state.laps * this.route.length);
      if (seat === followed) this.look(follow === 'leader' && !this.isScene ? 'front' : 'chase', subject, frames);
      const [tag, effects] = [this.tags[seat], this.effects[seat]];
      if (!tag || !effects) return;
      effects.visible = car.onCourse && !forces;
      effects.position.copy(subject.position);
      effects.quaternion.copy(rotation);
      effects.show(history, position);
      tag.visible = car.onCourse;
      tag.position.copy(subject.position);
    });
    for (const tag of this.tags) tag.position.addScaledVector(this.rig.camera.up, 0.045);
  }

  /** Where the camera waits for a car that is off the course. */
  private roadAt(distance: number): Subject {
    const section = this.route.at(distance);
    const nose = new Vector3(...section.up).cross(new Vector3(...section.right));
    return { position: across(section, 0, 0.015), nose };
  }

  /** The haze and the shadows reach as far as the camera stands back. */
  private look(view: View, subject: Subject, frames: number): void {
    this.rig.aim(view, subject, frames);
    this.cutaway.aim(this.rig, view === 'track' ? undefined : subject.position);
    const { camera } = this.rig;
    const distance = this.rig.offset.length();
    this.sky.position.copy(camera.position);
    this.sky.scale.setScalar(camera.far / 2);
    Object.assign(this.fog, { near: 5 + distance, far: 75 + 3 * distance });

    const reach = 2.6 + 0.6 * distance;
    // The shadow map moves by whole texels, or the edges of shadows would crawl.
    const texel = (2 * reach) / shadowTexels;
    const target = subject.position.clone().applyQuaternion(sunAxes.clone().invert())
      .divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(sunAxes);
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
    this.rig.fit(clientWidth / clientHeight);
  }
}
