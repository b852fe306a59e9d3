// Runs a world in Jolt, as `run_peer` in ../engines.hpp asks. Its argument is KEY=VALUE,...
// clang-format off
#include <Jolt/Jolt.h>
// clang-format on

#include <cstdio>
#include <iostream>
#include <map>
#include <sstream>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/PhysicsMaterial.h>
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
#include <nlohmann/json.hpp>

#include "server/workshop/frame_times.hpp"

namespace {

using Json = nlohmann::json;
using Settings = std::map<std::string, float>;

Settings read_settings(const std::string& changes) {
  Settings settings{{"steps", 16},         {"velocity", 6},    {"position", 2},
                    {"baumgarte", 0.2F},   {"slop_mm", 0.5F},  {"reuse_mm", 20},
                    {"speculative_mm", 1}, {"rounding_mm", 1}, {"manifold_mm", 0.1F},
                    {"edge_removal", 1},   {"bounce_mps", 1}};
  std::istringstream list(changes);
  for (std::string key, value; std::getline(list, key, '=');) {
    if (!std::getline(list, value, ',') || !settings.contains(key)) {
      throw std::runtime_error("\"" + key + "\" is no setting, or lacks its value");
    }
    settings[key] = std::stof(value);
  }
  if (settings["steps"] < 1) throw std::runtime_error("steps must be 1 or more");
  return settings;
}

JPH::Vec3 vector_of(const Json& v) { return {v[0], v[1], v[2]}; }
JPH::Quat rotation_of(const Json& q) { return JPH::Quat(q[0], q[1], q[2], q[3]).Normalized(); }

struct Surface : JPH::PhysicsMaterial {
  explicit Surface(const Json& collider)
      : friction(collider["friction"]), restitution(collider["restitution"]) {}
  float friction;
  float restitution;
};

const Surface& surface_of(const JPH::Body& body, const JPH::SubShapeID& shape) {
  return *static_cast<const Surface*>(body.GetShape()->GetMaterial(shape));
}

float mean_friction(const JPH::Body& a, const JPH::SubShapeID& in_a, const JPH::Body& b,
                    const JPH::SubShapeID& in_b) {
  return (surface_of(a, in_a).friction + surface_of(b, in_b).friction) / 2;
}

/// A body's user data says whether it is a wheel.
float pair_restitution(const JPH::Body& a, const JPH::SubShapeID& in_a, const JPH::Body& b,
                       const JPH::SubShapeID& in_b) {
  const float first = surface_of(a, in_a).restitution;
  const float second = surface_of(b, in_b).restitution;
  return a.GetUserData() + b.GetUserData() > 0 ? std::min(first, second) : (first + second) / 2;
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
  JoltWorld(const Json& world, Settings settings)
      : settings_(std::move(settings)),
        metre_(world["units_per_metre"]),
        frame_s_(1 / world["frames_per_second"].get<float>()) {
    system_.Init(1024, 1, 4096, 2048, layers_, every_tree_, layers_);
    system_.SetPhysicsSettings(physics_settings());
    system_.SetGravity(vector_of(world["gravity"]));
    system_.SetCombineFriction(mean_friction);
    system_.SetCombineRestitution(pair_restitution);
    add_scenery(world["scenery"]);
    for (const Json& body : world["bodies"]) add_body(body);
    for (const Json& hinge : world["hinges"]) add_hinge(hinge);
    system_.OptimizeBroadPhase();
  }

  void step() {
    const auto steps = static_cast<int>(settings_.at("steps"));
    if (system_.Update(frame_s_, steps, &scratch_, &jobs_) != JPH::EPhysicsUpdateError::None) {
      throw std::runtime_error("a contact buffer is full");
    }
  }

  void add_poses(std::vector<double>& record) const {
    for (const JPH::Body* body : bodies_) {
      const JPH::Vec3 p = body->GetPosition();
      const JPH::Quat q = body->GetRotation();
      record.insert(record.end(),
                    {p.GetX(), p.GetY(), p.GetZ(), q.GetX(), q.GetY(), q.GetZ(), q.GetW()});
    }
  }

 private:
  [[nodiscard]] float millimetres(const char* key) const {
    return settings_.at(key) * metre_ / 1000;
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

  /// With its centre of mass at its origin. Jolt unwraps a lone shape that stands there.
  [[nodiscard]] JPH::ShapeRefC compound_of(const Json& colliders) const {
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
    return create(JPH::OffsetCenterOfMassShapeSettings(-shape->GetCenterOfMass(), shape));
  }

  void add_body(const Json& spec) {
    JPH::BodyCreationSettings body(compound_of(spec["colliders"]), vector_of(spec["p"]),
                                   rotation_of(spec["q"]), JPH::EMotionType::Dynamic,
                                   static_cast<JPH::ObjectLayer>(spec["car"].get<int>() + 1));
    const JPH::Mat44 axes = JPH::Mat44::sRotation(rotation_of(spec["principal_axes"]));
    body.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    body.mMassPropertiesOverride.mMass = spec["mass"];
    body.mMassPropertiesOverride.mInertia =
        axes * JPH::Mat44::sScale(vector_of(spec["moments"])) * axes.Transposed3x3();
    body.mLinearVelocity = vector_of(spec["velocity"]);
    body.mAngularVelocity = vector_of(spec["spin"]);
    body.mLinearDamping = body.mAngularDamping = 0;
    body.mMaxAngularVelocity = 5000;
    body.mEnhancedInternalEdgeRemoval = settings_.at("edge_removal") != 0;
    body.mUserData = spec["wheel"].get<bool>() ? 1 : 0;
    bodies_.push_back(system_.GetBodyInterface().CreateBody(body));
    system_.GetBodyInterface().AddBody(bodies_.back()->GetID(), JPH::EActivation::Activate);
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
        hinge.Create(*bodies_.at(spec["chassis"]), *bodies_.at(spec["wheel"])));
    if (spec["drive"] > 0) {
      joint->SetMotorState(JPH::EMotorState::Velocity);
      joint->SetTargetAngularVelocity(spec["top_rate"]);
    }
    system_.AddConstraint(joint);
  }

  Settings settings_;
  float metre_;
  float frame_s_;
  Layers layers_;
  JPH::ObjectVsBroadPhaseLayerFilter every_tree_;
  JPH::TempAllocatorImpl scratch_{32U << 20};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem system_;
  std::vector<JPH::Body*> bodies_;
};

}  // namespace

int main(int argc, char** argv) try {
  JPH::RegisterDefaultAllocator();
  JPH::Factory factory;
  JPH::Factory::sInstance = &factory;
  JPH::RegisterTypes();

  const Json spec = Json::parse(std::cin);
  JoltWorld world(spec, read_settings(argc > 1 ? argv[1] : ""));
  std::vector<double> record;
  for (int frame = 0; frame < spec["frames"]; ++frame) {
    record = {pitwall::cli::milliseconds_of([&] { world.step(); })};
    world.add_poses(record);
    if (std::fwrite(record.data(), sizeof(double), record.size(), stdout) != record.size()) break;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "Jolt: " << error.what() << '\n';
  return 2;
}
