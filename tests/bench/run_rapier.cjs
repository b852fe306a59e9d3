// Runs a world in Rapier, as `run_peer` in engines.hpp asks. Its argument is KEY=VALUE,...
// Start Node with --single-threaded, so that the process's CPU time is one thread's.
'use strict';
const fs = require('node:fs');
const rapier = require('@dimforge/rapier3d-deterministic-compat');

const settings = {
  steps: 12,
  substeps: 4,
  sweeps: 1,
  hertz: 120,
  slop_mm: 0.1,
  speculative_mm: 2,
  rounding_mm: 1,
  edge_removal: 1,
  ccd: 0,
};

function readSettings(changes) {
  for (const change of changes.split(',').filter(Boolean)) {
    const [key, value] = change.split('=');
    if (!Object.hasOwn(settings, key) || !(Number(value) >= 0)) {
      throw new Error(`"${key}" is no setting, or lacks its value`);
    }
    settings[key] = Number(value);
  }
  if (settings.steps < 1) throw new Error('steps must be 1 or more');
}

const vector = ([x, y, z]) => ({ x, y, z });
const rotation = ([x, y, z, w]) => ({ x, y, z, w });

function shapeOf(spec, millimetre) {
  const { ColliderDesc } = rapier;
  const rounding = settings.rounding_mm * millimetre;
  if (spec.half_sizes) return ColliderDesc.cuboid(...spec.half_sizes);
  if (spec.radius && rounding > 0) {
    return ColliderDesc.roundCylinder(spec.half_width - rounding, spec.radius - rounding, rounding);
  }
  if (spec.radius) return ColliderDesc.cylinder(spec.half_width, spec.radius);
  if (spec.plane) return new ColliderDesc(new rapier.HalfSpace(vector([0, 1, 0])));
  if (spec.hull) return ColliderDesc.convexHull(new Float32Array(spec.hull.flat()));
  return ColliderDesc.trimesh(
    new Float32Array(spec.vertices.flat()),
    new Uint32Array(spec.triangles.flat()),
    settings.edge_removal ? rapier.TriMeshFlags.FIX_INTERNAL_EDGES : 0,
  );
}

class RapierWorld {
  constructor(spec) {
    this.millimetre = spec.units_per_metre / 1000;
    this.world = new rapier.World(vector(spec.gravity));
    const parameters = this.world.integrationParameters;
    parameters.dt = 1 / spec.frames_per_second / settings.steps;
    parameters.numSolverIterations = settings.substeps;
    parameters.numInternalPgsIterations = settings.sweeps;
    parameters.contact_natural_frequency = settings.hertz;
    parameters.normalizedAllowedLinearError = settings.slop_mm * this.millimetre;
    parameters.normalizedPredictionDistance = settings.speculative_mm * this.millimetre;
    parameters.maxCcdSubsteps = settings.ccd;
    for (const collider of spec.scenery) this.world.createCollider(this.colliderOf(collider));
    this.bodies = spec.bodies.map((body) => this.addBody(body));
    this.motors = spec.hinges.map((hinge) => this.addHinge(hinge)).filter(({ drive }) => drive > 0);
  }

  colliderOf(spec) {
    return shapeOf(spec, this.millimetre)
      .setTranslation(...spec.p)
      .setRotation(rotation(spec.q))
      .setDensity(0)
      .setFriction(spec.friction)
      .setRestitution(spec.restitution);
  }

  addBody(spec) {
    const body = this.world.createRigidBody(
      rapier.RigidBodyDesc.dynamic()
        .setTranslation(...spec.p)
        .setRotation(rotation(spec.q))
        .setLinvel(...spec.velocity)
        .setAngvel(vector(spec.spin))
        .setAdditionalMassProperties(
          spec.mass,
          vector([0, 0, 0]),
          vector(spec.moments),
          rotation(spec.principal_axes),
        )
        .setCanSleep(false),
    );
    // Each car is a group that meets all the others.
    const group = 1 << spec.car;
    const { Min, Average } = rapier.CoefficientCombineRule;
    for (const collider of spec.colliders) {
      this.world.createCollider(
        this.colliderOf(collider)
          .setCollisionGroups((group << 16) | (0xffff & ~group))
          .setRestitutionCombineRule(spec.wheel ? Min : Average),
        body,
      );
    }
    return body;
  }

  addHinge(spec) {
    const [chassis, wheel] = [this.bodies[spec.chassis], this.bodies[spec.wheel]];
    const anchors = [vector(spec.in_chassis.p), vector(spec.in_wheel.p)];
    const data = rapier.JointData.revolute(...anchors, vector([1, 0, 0]));
    const joint = this.world.createImpulseJoint(data, chassis, wheel, true);
    joint.setFrameX1(rotation(spec.in_chassis.q));
    joint.setFrameX2(rotation(spec.in_wheel.q));
    if (spec.drive > 0) {
      joint.configureMotorModel(rapier.MotorModel.ForceBased);
      joint.configureMotorVelocity(spec.top_rate, 100 * spec.drive);
    }
    return { ...spec, joint };
  }

  // A motor has one cap for both senses, so it is lowered for a wheel that outruns it. An electric
  // one's also falls as the wheel gains speed.
  capMotors() {
    for (const { joint, chassis, wheel, top_rate: topRate, drive, drag, electric } of this.motors) {
      const [a, b] = [this.bodies[chassis].angvel(), this.bodies[wheel].angvel()];
      const rate = Math.hypot(b.x - a.x, b.y - a.y, b.z - a.z);
      const torque = electric ? drive * Math.max(1 - rate / topRate, 0) : drive;
      joint.setMotorMaxForce(rate > 1.002 * topRate ? drag : torque);
    }
  }

  // World.step would also search every list for new soft bodies, in JavaScript.
  step() {
    const w = this.world;
    for (let step = 0; step < settings.steps; ++step) {
      w.physicsPipeline.step(
        w.gravity,
        w.integrationParameters,
        w.islands,
        w.broadPhase,
        w.narrowPhase,
        w.bodies,
        w.colliders,
        w.softBodies,
        w.impulseJoints,
        w.multibodyJoints,
        w.ccdSolver,
      );
    }
  }

  /** The frame's milliseconds, then the poses. Only the steps are timed. */
  runFrame() {
    this.capMotors();
    const start = process.cpuUsage();
    this.step();
    const { user, system } = process.cpuUsage(start);
    const poses = this.bodies.flatMap((body) => {
      const [p, q] = [body.translation(), body.rotation()];
      return [p.x, p.y, p.z, q.x, q.y, q.z, q.w];
    });
    return new Float64Array([(user + system) / 1000, ...poses]);
  }
}

async function main() {
  readSettings(process.argv[2] ?? '');
  const spec = JSON.parse(fs.readFileSync(0, 'utf8'));
  await rapier.init();
  const world = new RapierWorld(spec);
  for (let frame = 0; frame < spec.frames; ++frame) fs.writeFileSync(1, world.runFrame());
}

main().catch((error) => {
  if (error.code === 'EPIPE') return;
  console.error(`Rapier: ${error.message}`);
  process.exitCode = 2;
});
