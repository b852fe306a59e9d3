// Runs a world in Jolt, as `run_peer` in ../engines.hpp asks. Its argument is KEY=VALUE,...
// clang-format off
#include <Jolt/Jolt.h>
// clang-format on

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "tests/bench/jolt/ray_car.hpp"

namespace pitwall::bench {
namespace {

using Json = PeerJson;

PeerSettings jolt_defaults() {
  return {{"steps", 16},        {"velocity", 6},     {"position", 2},       {"baumgarte", 0.2},
          {"slop_mm", 0.5},     {"reuse_mm", 20},    {"speculative_mm", 1}, {"rounding_mm", 1},
          {"manifold_mm", 0.1}, {"edge_removal", 1}, {"bounce_mps", 1},     {"rays", 0},
          {"roller_rays", 0},   {"hertz", 20},       {"damping", 1},        {"travel_mm", 1},
          {"swept", 0}};
}

float mean_friction(const JPH::Body& a, const JPH::SubShapeID& in_a, const JPH::Body& b,
                    const JPH::SubShapeID& in_b) {
  const Surface& first = surface_of(a, in_a);
  const Surface& second = surface_of(b, in_b);
  return first.slides || second.slides ? 0 : (first.friction + second.friction) / 2;
}

/// A body's user data says whether it is a wheel.
float pair_restitution(const JPH::Body& a, const JPH::SubShapeID& in_a, const JPH::Body& b,
                       const JPH::SubShapeID& in_b) {
  const Surface& first = surface_of(a, in_a);
  const Surface& second = surface_of(b, in_b);
  const bool wheel = a.GetUserData() + b.GetUserData() > 0 || first.slides || second.slides;
  return wheel ? std::min(first.restitution, second.restitution)
               : (first.restitution + second.restitution) / 2;
}

/// The scenery is layer 0, and each car has a layer whose bodies pass through each other.
struct Layers : JPH::BroadPhaseLayerInterface, JPH::ObjectLayerPairFilter {
  [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(layer == 0 ? 0 : 1);
  }
  [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
    return a != b;
  }
};

JPH::ShapeRefC create(const JPH::ShapeSettings& settings) {
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError()) throw std::runtime_error(result.GetError().c_str());
  return result.Get();
}

class JoltWorld {
 public:
  JoltWorld(const Json& world, PeerSettings settings)
      : settings_(std::move(settings)),
        metre_(world["units_per_metre"]),
        frame_s_(1 / world["frames_per_second"].get<float>()) {
    system_.Init(1024, 1, 4096, 2048, layers_, every_tree_, layers_);
    system_.SetPhysicsSettings(physics_settings());
    system_.SetGravity(vector_of(world["gravity"]));
    system_.SetCombineFriction(mean_friction);
    system_.SetCombineRestitution(pair_restitution);
    add_scenery(world["scenery"]);
    if (settings_.at("rays") != 0) {
      for (std::size_t i = 0; i < world["bodies"].size(); ++i) {
        if (!world["bodies"][i]["wheel"]) add_ray_car(RayCar(world, i, settings_));
      }
    } else {
      for (const Json& body : world["bodies"]) {
        parts_.push_back({&add_body(body, mass_of(body), JPH::Vec3::sZero())});
      }
      for (const Json& hinge : world["hinges"]) add_hinge(hinge);
    }
    system_.OptimizeBroadPhase();
  }

  void step() {
    const auto steps = static_cast<int>(settings_.at("steps"));
    if (system_.Update(frame_s_, steps, &scratch_, &jobs_) != JPH::EPhysicsUpdateError::None) {
      throw std::runtime_error("a contact buffer is full");
    }
  }

  void end_frame(std::vector<double>& record) {
    for (const ElectricMotor& motor : electric_motors_) motor.follow_curve();
    for (const auto& [body, position, rotation] : parts_) {
      const JPH::Vec3 p = body->GetPosition() + body->GetRotation() * position;
      const JPH::Quat q = body->GetRotation() * rotation;
      record.insert(record.end(),
                    {p.GetX(), p.GetY(), p.GetZ(), q.GetX(), q.GetY(), q.GetZ(), q.GetW()});
    }
  }

 private:
  /// Where one of the world's `bodies` is.
  struct Part {
    JPH::Body* body = nullptr;
    JPH::Vec3 position = JPH::Vec3::sZero();
    JPH::Quat rotation = JPH::Quat::sIdentity();
  };

  struct ElectricMotor {
    JPH::HingeConstraint* joint = nullptr;
    float stall_torque = 0;

    /// A hinge's motor has only a cap, so that is lowered as the tire gains speed.
    void follow_curve() const {
      const JPH::Body& chassis = *joint->GetBody1();
      const float rate = (joint->GetBody2()->GetAngularVelocity() - chassis.GetAngularVelocity())
                             .Dot(chassis.GetRotation() * joint->GetLocalSpaceHingeAxis1());
      joint->GetMotorSettings().mMaxTorqueLimit =
          stall_torque * std::clamp(1 - rate / joint->GetTargetAngularVelocity(), 0.0F, 1.0F);
    }
  };

  [[nodiscard]] float millimetres(const char* key) const {
    return static_cast<float>(settings_.at(key)) * metre_ / 1000;
  }

  [[nodiscard]] JPH::PhysicsSettings physics_settings() const {
    JPH::PhysicsSettings physics;
    physics.mNumVelocitySteps = static_cast<JPH::uint>(settings_.at("velocity"));
    physics.mNumPositionSteps = static_cast<JPH::uint>(settings_.at("position"));
    physics.mBaumgarte = settings_.at("baumgarte");
    physics.mPenetrationSlop = millimetres("slop_mm");
    physics.mSpeculativeContactDistance = millimetres("speculative_mm");
    physics.mMinVelocityForRestitution = settings_.at("bounce_mps") * metre_;
    physics.mContactPointPreserveLambdaMaxDistSq = JPH::Square(millimetres("reuse_mm"));
    physics.mManifoldTolerance = millimetres("manifold_mm");
    physics.mUseLargeIslandSplitter = false;
    physics.mAllowSleeping = false;
    return physics;
  }

  [[nodiscard]] JPH::ShapeRefC shape_of(const Json& collider) const {
    const JPH::RefConst<JPH::PhysicsMaterial> surface = new Surface(collider);
    const float rounding = millimetres("rounding_mm");
    if (collider.contains("half_sizes")) {
      return create(JPH::BoxShapeSettings(vector_of(collider["half_sizes"]), rounding, surface));
    }
    if (collider.contains("radius")) {
      return create(JPH::CylinderShapeSettings(collider["half_width"], collider["radius"], rounding,
                                               surface));
    }
    if (collider.contains("plane")) {
      return create(JPH::PlaneShapeSettings({JPH::Vec3::sAxisY(), 0}, surface, 100 * metre_));
    }
    JPH::Array<JPH::Vec3> points;
    for (const Json& point : collider["hull"]) points.push_back(vector_of(point));
    return create(JPH::ConvexHullShapeSettings(points, rounding, surface));
  }

  void add_fixed(const JPH::Shape* shape, JPH::Vec3 position, JPH::Quat rotation) {
    system_.GetBodyInterface().CreateAndAddBody(
        {shape, position, rotation, JPH::EMotionType::Static, 0}, JPH::EActivation::DontActivate);
  }

  /// All meshes become one, which has no open edge where a material changes and is searched once.
  void add_scenery(const Json& colliders) {
    JPH::TriangleList triangles;
    JPH::PhysicsMaterialList surfaces;
    for (const Json& collider : colliders) {
      const JPH::Vec3 position = vector_of(collider["p"]);
      const JPH::Quat rotation = rotation_of(collider["q"]);
      if (!collider.contains("triangles")) {
        add_fixed(shape_of(collider), position, rotation);
        continue;
      }
      const auto corner = [&](std::size_t index) {
        return position + rotation * vector_of(collider["vertices"][index]);
      };
      for (const Json& t : collider["triangles"]) {
        triangles.emplace_back(corner(t[0]), corner(t[1]), corner(t[2]),
                               static_cast<JPH::uint32>(surfaces.size()));
      }
      surfaces.emplace_back(new Surface(collider));
    }
    if (triangles.empty()) return;
    add_fixed(create(JPH::MeshShapeSettings(triangles, surfaces)), JPH::Vec3::sZero(),
              JPH::Quat::sIdentity());
  }

  /// Jolt unwraps a lone shape that stands at the origin.
  [[nodiscard]] JPH::ShapeRefC compound_of(const Json& colliders, JPH::Vec3 centre_of_mass) const {
    JPH::StaticCompoundShapeSettings compound;
    for (const Json& collider : colliders) {
      const JPH::Vec3 position = vector_of(collider["p"]);
      const JPH::Quat rotation = rotation_of(collider["q"]);
      if (colliders.size() == 1 && position.IsNearZero() && rotation.GetXYZ().IsNearZero()) {
        return shape_of(collider);
      }
      compound.AddShape(position, rotation, shape_of(collider));
    }
    const JPH::ShapeRefC shape = create(compound);
    return create(
        JPH::OffsetCenterOfMassShapeSettings(centre_of_mass - shape->GetCenterOfMass(), shape));
  }

  static JPH::MassProperties mass_of(const Json& spec) {
    const JPH::Mat44 axes = JPH::Mat44::sRotation(rotation_of(spec["principal_axes"]));
    return {spec["mass"],
            axes * JPH::Mat44::sScale(vector_of(spec["moments"])) * axes.Transposed3x3()};
  }

  JPH::Body& add_body(const Json& spec, const JPH::MassProperties& mass, JPH::Vec3 centre_of_mass) {
    JPH::BodyCreationSettings body(compound_of(spec["colliders"], centre_of_mass),
                                   vector_of(spec["p"]), rotation_of(spec["q"]),
                                   JPH::EMotionType::Dynamic,
                                   static_cast<JPH::ObjectLayer>(spec["car"].get<int>() + 1));
    body.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    body.mMassPropertiesOverride = mass;
    body.mLinearVelocity = vector_of(spec["velocity"]);
    body.mAngularVelocity = vector_of(spec["spin"]);
    body.mLinearDamping = body.mAngularDamping = 0;
    body.mMaxAngularVelocity = 5000;
    body.mEnhancedInternalEdgeRemoval = settings_.at("edge_removal") != 0;
    body.mUserData = spec["wheel"].get<bool>() ? 1 : 0;
    if (settings_.at("swept") != 0) body.mMotionQuality = JPH::EMotionQuality::LinearCast;
    JPH::Body& added = *system_.GetBodyInterface().CreateBody(body);
    system_.GetBodyInterface().AddBody(added.GetID(), JPH::EActivation::Activate);
    return added;
  }

  void add_ray_car(const RayCar& car) {
    JPH::Body& body = add_body(car.body_spec(), car.mass(), car.centre_of_mass());
    car.attach(body, system_);
    for (const JPH::Mat44& part : car.parts()) {
      parts_.push_back({&body, part.GetTranslation(), part.GetQuaternion()});
    }
  }

  void add_hinge(const Json& spec) {
    JPH::HingeConstraintSettings hinge;
    hinge.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
    hinge.mPoint1 = vector_of(spec["in_chassis"]["p"]);
    hinge.mHingeAxis1 = rotation_of(spec["in_chassis"]["q"]).RotateAxisX();
    hinge.mNormalAxis1 = rotation_of(spec["in_chassis"]["q"]).RotateAxisY();
    hinge.mPoint2 = vector_of(spec["in_wheel"]["p"]);
    hinge.mHingeAxis2 = rotation_of(spec["in_wheel"]["q"]).RotateAxisX();
    hinge.mNormalAxis2 = rotation_of(spec["in_wheel"]["q"]).RotateAxisY();
    hinge.mMotorSettings.SetTorqueLimits(-spec["drag"].get<float>(), spec["drive"]);
    auto* joint = static_cast<JPH::HingeConstraint*>(
        hinge.Create(*parts_.at(spec["chassis"]).body, *parts_.at(spec["wheel"]).body));
    if (spec["drive"] > 0) {
      joint->SetMotorState(JPH::EMotorState::Velocity);
      joint->SetTargetAngularVelocity(spec["top_rate"]);
    }
    if (spec["electric"]) electric_motors_.push_back({joint, spec["drive"]});
    system_.AddConstraint(joint);
  }

  PeerSettings settings_;
  float metre_;
  float frame_s_;
  Layers layers_;
  JPH::ObjectVsBroadPhaseLayerFilter every_tree_;
  JPH::TempAllocatorImpl scratch_{32U << 20};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem system_;
  std::vector<Part> parts_;
  std::vector<ElectricMotor> electric_motors_;
};

}  // namespace
}  // namespace pitwall::bench

int main(int argc, char** argv) try {
  JPH::RegisterDefaultAllocator();
  JPH::Factory factory;
  JPH::Factory::sInstance = &factory;
  JPH::RegisterTypes();

  using namespace pitwall::bench;
  run_frames<JoltWorld>(with_changes(jolt_defaults(), argc > 1 ? argv[1] : ""));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "Jolt: " << error.what() << '\n';
  return 2;
}
