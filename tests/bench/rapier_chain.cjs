// The heavy-ended chain of tests/sim/dynamics/joint_test.cpp, in Rapier.
'use strict';
const rapier = require('@dimforge/rapier3d-deterministic-compat');

const links = 10;
const half = 0.015;

/**
 * The height of a link's end, in its own frame, as a point in the world.
 * @param {import("@dimforge/rapier3d-deterministic-compat").RigidBody} body
 * @param {number} height
 * @returns {number[]}
 */
function endOf(body, height) {
  const { x, y, z, w } = body.rotation();
  const at = body.translation();
  return [
    at.x + height * 2 * (x * y - z * w),
    at.y + height * (1 - 2 * (x * x + z * z)),
    at.z + height * 2 * (y * z + x * w),
  ];
}

/**
 * The most that the joints' gaps add up to in 5 s, in percent of the chain's length.
 * @param {number} angle From hanging, in radians.
 * @param {number} steps In each frame.
 * @returns {number}
 */
function stretch(angle, steps) {
  const world = new rapier.World({ x: 0, y: -9.81, z: 0 });
  world.timestep = 1 / 60 / steps;
  world.lengthUnit = 0.1;
  const rotation = { x: Math.sin(angle / 2), y: 0, z: 0, w: Math.cos(angle / 2) };
  const bodies = [world.createRigidBody(rapier.RigidBodyDesc.fixed().setTranslation(0, half, 0))];
  for (let i = 0; i < links; ++i) {
    const along = -half * (2 * i + 1);
    const body = world.createRigidBody(
      rapier.RigidBodyDesc.dynamic()
        .setTranslation(0, along * Math.cos(angle), along * Math.sin(angle))
        .setRotation(rotation)
        .setCanSleep(false),
    );
    const mass = i === links - 1 ? 0.2 : 0.002;
    world.createCollider(rapier.ColliderDesc.cuboid(0.003, half, 0.003).setMass(mass), body);
    const ball = rapier.JointData.spherical({ x: 0, y: -half, z: 0 }, { x: 0, y: half, z: 0 });
    world.createImpulseJoint(ball, bodies[i], body, true).setContactsEnabled(false);
    bodies.push(body);
  }
  let most = 0;
  for (let frame = 0; frame < 300; ++frame) {
    for (let step = 0; step < steps; ++step) world.step();
    let gaps = 0;
    for (let i = 0; i < links; ++i) {
      const above = endOf(bodies[i], -half);
      gaps += Math.hypot(...endOf(bodies[i + 1], half).map((value, axis) => value - above[axis]));
    }
    most = Math.max(most, gaps);
  }
  world.free();
  return (100 * most) / (2 * half * links);
}

rapier.init().then(() => {
  for (const steps of [1, 8, 32]) {
    const hanging = stretch(0, steps).toPrecision(3);
    const dropped = stretch(Math.PI / 2, steps).toPrecision(3);
    console.log(
      `Rapier ${rapier.version()}, ${steps} steps a frame: stretch ${hanging} % hanging, ` +
        `${dropped} % dropped from level`,
    );
  }
});
