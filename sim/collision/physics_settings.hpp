#pragma once

namespace pitwall {

/// The tuned numbers of collision and the solver. `physics_constants.hpp` pins each by name. The
/// numerical tolerances of a search stand beside it: they are part of its algorithm.
struct PhysicsSettings {
  // Time.

  /// Substeps in a frame. With fewer, a car passes its top speed and contacts sink further.
  int substeps = 8;
  /// The most substeps on one contact search. More save little, since bodies stray from the path
  /// that was searched.
  int search_substeps = 8;
  /// rad: the most that a body turns on one search, unless it turns more in a single substep.
  double search_turn = 0.05;
  /// rad: the most that a shape turns on one search while it is near another. This shortens
  /// substeps, so that a blade cannot pass through a thin part.
  double slice_turn = 0.2;
  /// A contact that is sliding off what it touches lasts for this much of its smaller shape's
  /// reach, or for one substep. Longer, and a ramp would carry a wheel on past its lip.
  double slide_travel = 0.25;
  /// m/s: a faster approach ends the substep at the time of impact, so that the rebound is
  /// searched.
  double slice_speed = 1;
  /// The shortest substep is the usual one divided by this.
  int max_slices = 64;
  /// m/s2, along -Y.
  double gravity = 9.81;

  // Collision.

  /// m: shapes nearer than this have a contact, and a body may stray this far from its searched
  /// path.
  double contact_margin = 0.0005;
  /// m: a step lower than this is a seam, and is not felt.
  double seam_height = 0.00005;
  /// rad: triangles that differ by less are one smooth surface to a wheel.
  double smooth_crease = 0.06;
  /// rad: the most that one smooth surface may turn under a wheel in one search.
  double smooth_turn = 0.45;
  /// rad: a body that turns more in one search takes the general search, not the wheel probe.
  double probe_turn = 0.12;
  /// m: a triangle this far past the margin may still be the one under a wheel.
  double probe_slack = 0.001;
  /// The sine of the steepest tilt at which a wheel is probed.
  double probe_tilt = 0.4;
  /// The least share of a search over which a crease is rounded off.
  double least_rounding = 0.1;
  /// The sine of the tilt past which a cylinder rolls on its rim, and no longer lies on its cap.
  double rim_tilt = 0.05;
  /// rad/s: below this, a round shape is searched as if it had corners, which is quicker to work
  /// out.
  double slow_spin = 1;
  /// The most manifolds between one shape and the static geometry.
  int shape_manifolds = 6;
  /// The most triangles whose edges are tested against one shape: those that may be nearest.
  int shape_edges = 8;
  /// The most manifolds between two bodies.
  int pair_manifolds = 8;

  // Contacts.

  /// 0 solves a manifold's points in world order; 1 favours no heading.
  int contact_normal_order_policy = 1;
  /// Hz: the stiffness of a contact under its lighter body. Softness lets four points share a load.
  double contact_hertz = 240;
  double contact_damping_ratio = 5;
  /// The contacts of a light body that touches a heavier one are as stiff as the heavier needs, up
  /// to this factor. Stiffer ones would need more iterations than the allowance pays for.
  double max_stiffening = 30;
  /// m/s: the fastest that an overlap is undone.
  double push_out_speed = 0.3;
  /// m: the forces of a deeper overlap of two bodies do not grow between substeps. Overlaps that
  /// push against each other would store a stress that throws the bodies when one of them slips.
  double deep_overlap = 0.0002;
  /// A contact or a limit holds at the end of a substep if it would within 1 / this of another.
  double touch_rate = 16;
  /// m/s: a faster approach is an impact, and may bounce.
  double impact_speed = 0.1;
  /// Rolling torque over load times radius.
  double rolling_resistance = 0.015;
  /// A rolling wheel creeps: at full friction it slips by this share of its speed. Without that, a
  /// roller that is tilted by a hair would wedge the car into the road with all its friction.
  double rolling_creep = 0.003;
  /// The cosine between two normals below which a contact gets no warm start from the other.
  double warm_start_cosine = 0.9;

  // Zones and timed bodies.

  /// m/s2: the most that all zones together accelerate a body.
  double zone_acceleration = 100;
  /// m/s: the most to which a push or a wind brings a body, and the fastest conveyor.
  double zone_speed = 25;
  double conveyor_speed = 10;
  /// The most by which zones multiply friction.
  double zone_grip = 2;
  /// A surface is a zone's floor if the cosine between its normal and the zone's up is this or
  /// more.
  double zone_floor_cosine = 0.7;
  /// kg: what a timed body weighs to the solver. No blow changes its velocity by much in a frame.
  double timed_mass = 1e7;
  /// m: a timed body passes through what it has crushed by this much. Its force has no limit, so it
  /// would otherwise drive a car through the floor, or shoot it out sideways.
  double crush_depth = 0.001;

  // Iterations.

  /// The fewest iterations in each pass.
  int iterations = 1;
  /// The most. A light body between heavy ones passes a load on a little at a time.
  int max_iterations = 64;
  /// m/s: a body at rest has converged when an iteration changes its speed by less.
  double absolute_tolerance = 4e-8;
  /// The same for a body that moves, as a share of its speed or of its motors' top speed.
  double relative_tolerance = 0.0005;
  /// m: a pass that has not converged drives nothing deeper than this into the static geometry.
  double backstop_depth = 0.001;
  /// m/s: how fast it may still sink there.
  double backstop_tolerance = 0.002;
  /// A body is jammed if, after these sweeps over its contacts, one still sinks at this share of
  /// the body's speed.
  int backstop_sweeps = 8;
  double jam_share = 0.02;

  // Joints and free flight.

  /// The softness of a rigid joint row, over its inverse mass. It lets rows that repeat each other,
  /// as those of a door's two hinges do, share their load.
  double joint_regularisation = 1e-9;
  /// The same in the first half substep, where joints close a loop. At a dead point such rows
  /// nearly repeat each other, and rigid ones would answer a rounding error with a blow.
  double loop_regularisation = 1.5e-4;
  /// The most times that jointed bodies fly again in one substep.
  int max_projections = 16;
  /// A projection of a loop has failed if it multiplies the energy by more than this. Following a
  /// curve takes a few per cent, and joints that contradict each other would take any amount.
  /// The same factor tells that an island with a runaway body has made energy.
  double projection_energy = 1.1;
  /// A substep's length times the fastest shake that tension causes; 2 is the limit of stability.
  double max_shake = 0.7;
  /// The second half substep looks this share of one ahead, or a stiff spring would ring for ever.
  double spring_look_ahead = 0.25;
  /// rad: the most that a weight's spring swings in a substep. A stiffer one acts as this stiff.
  double weight_shake = 1.2;
  /// rad: the most that a body out of joint is turned in one substep.
  double realign_turn = 0.05;
  /// rad: free flight is integrated in parts of this much turn.
  double flight_turn = 0.25;
  /// The most such parts for a balanced body, and for one with lopsided wheels.
  int flight_parts = 32;
  int lopsided_flight_parts = 4;
  /// The same while it is coarse, when its wheels collide as if they were round.
  int coarse_flight_parts = 1;

  // The work bound. One unit of work takes about 50 ns on a current server core.

  int search_work = 10;
  int pair_work = 2;
  /// Tests of bounding boxes, or looks at a manifold, that make one unit of work.
  int boxes_per_work = 8;
  int substep_work = 5;
  int lopsided_part_work = 50;
  int shape_test_work = 14;
  /// What a test costs more if it needs GJK, and if that finds an overlap. The steps are not
  /// counted, since rounding changes their number, and with it the heading would.
  int gjk_work = 30;
  int overlap_work = 120;
  /// A test settles for the best answer so far after this many support points.
  int max_supports = 150;
  /// A hull costs as much as one more plain shape for each this many corners.
  int corners_per_shape = 16;
  int triangle_test_work = 1;
  /// Tests of a triangle by a block of probes that make one unit of work.
  int probes_per_work = 5;
  int contact_solve_work = 3;
  int joint_solve_work = 6;
  /// Solves of a driven wheel or a weight that make one unit of work.
  int workings_per_work = 4;
  /// The multiplications of a direct solve that make one unit of work.
  int products_per_work = 150;
  /// What all bodies together may spend in a frame before they turn thrifty.
  int frame_allowance = 26000;
  /// No share of it is smaller, so that a scene with more bodies than a race is no less exact.
  int least_share = 540;
  /// By how much of its allowance an island may overspend. Past that it must borrow, or halt.
  double overdraft = 0.85;
  /// The most that it may borrow of what the other islands have left, over its allowance.
  double greatest_loan = 4;
  /// A loan is written off in this many frames, and a body may have this many at once. So a crash
  /// can borrow, and a car that is always costly gains little.
  int loan_frames = 20;
  int most_loans = 8;
  /// How much of what is left an island plans to spend. The rest is for the searches that blows
  /// will ask for.
  double planned_share = 0.85;
  /// rad: the most that a body turns on a search that is drawn out to save work.
  double thrifty_turn = 0.3;
  /// How many shares of that a car gets. Any other body gets one.
  int car_shares = 3;
  /// A ram or a dart has this much of its own.
  int weapon_allowance = 220;
  /// A scene without cars keeps no server waiting, so its bodies get this many times as much.
  int lab_factor = 80;
  /// A body whose search costs more than this collides as its proxies.
  int search_allowance = 800;
  /// What a pair of bodies may still spend when that is gone.
  int least_pair_allowance = 40;
  /// A primary body that costs no more than this many plain shapes needs no proxy.
  int plain_body_weight = 4;
  /// For how many frames a body stays coarse.
  int coarse_frames = 15;
  /// An island that has no allowance left searches for this many substeps at least, and at most
  /// twice as many, unless a body strays by this share of its least half width and might pass
  /// through a wall.
  int thrifty_substeps = 2;
  double thrifty_stray = 0.5;
  /// The most projections of joints in a substep, with no allowance left.
  int thrifty_projections = 3;
  /// In this many rounds, a direct solve may release limits and motors that it holds. Holding and
  /// releasing together can cycle, so after them it only holds more.
  int releasing_rounds = 10;
  /// The same with no allowance left.
  int thrifty_releasing_rounds = 1;
};

inline constexpr PhysicsSettings physics;

}  // namespace pitwall
