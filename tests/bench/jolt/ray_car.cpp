#include "tests/bench/jolt/ray_car.hpp"

#include <Jolt/Physics/Vehicle/VehicleCollisionTester.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

namespace pitwall::bench {
namespace {

JPH::Mat44 matrix_of(const PeerJson& spec) {
  return JPH::Mat44::sRotationTranslation(rotation_of(spec["q"]), vector_of(spec["p"]));
}

const JPH::Vec3 down(0, -1, 0);
const JPH::Vec3 ahead(0, 0, -1);

}  // namespace

RayCar::RayCar(const PeerJson& world, std::size_t chassis, const PeerSettings& settings)
    : travel_(settings.at("travel_mm") * world["units_per_metre"].get<float>() / 1000),
      body_spec_(world["bodies"][chassis]) {
  add_mass(body_spec_, parts_.emplace_back(JPH::Mat44::sIdentity()));
  for (const PeerJson& hinge : world["hinges"]) {
    if (hinge["chassis"] != chassis) continue;
    const PeerJson& wheel = world["bodies"][hinge["wheel"].get<std::size_t>()];
    const JPH::Mat44 pivot = matrix_of(hinge["in_chassis"]);
    const JPH::Mat44 pose =
        parts_.emplace_back(pivot * matrix_of(hinge["in_wheel"]).InversedRotationTranslation());
    add_mass(wheel, pose);
    if (hinge["top_rate"] > 0) {
      add_ray(hinge, wheel, down);
    } else if (hinge["drive"] == 0 && settings.at("roller_rays") != 0) {
      add_ray(hinge, wheel, JPH::Vec3(JPH::Sign(pivot.GetTranslation().GetX()), 0, 0));
      add_sliding_shapes(wheel, pose, travel_);
    } else {
      add_sliding_shapes(wheel, pose, 0);
    }
  }
  // The inertia has been summed about the chassis's own centre.
  centre_ /= mass_.mMass;
  JPH::MassProperties shift{.mMass = -mass_.mMass};
  shift.Translate(centre_);
  mass_.mInertia += shift.mInertia;
  mass_.mInertia(3, 3) = 1;

  set_springs(settings, vector_of(world["gravity"]).Length());
  vehicle_.mForward = ahead;
  vehicle_.mController = new JPH::WheeledVehicleControllerSettings;
}

void RayCar::add_mass(const PeerJson& body, JPH::Mat44Arg pose) {
  JPH::MassProperties part{body["mass"], JPH::Mat44::sScale(vector_of(body["moments"]))};
  part.Rotate(pose.GetRotation() * JPH::Mat44::sRotation(rotation_of(body["principal_axes"])));
  part.Translate(pose.GetTranslation());
  mass_.mMass += part.mMass;
  mass_.mInertia += part.mInertia;
  centre_ += pose.GetTranslation() * part.mMass;
}

void RayCar::add_sliding_shapes(const PeerJson& body, JPH::Mat44Arg pose, float shrink) {
  for (PeerJson collider : body["colliders"]) {
    const JPH::Mat44 placed = pose * matrix_of(collider);
    const JPH::Vec3 p = placed.GetTranslation();
    const JPH::Quat q = placed.GetQuaternion();
    collider["p"] = {p.GetX(), p.GetY(), p.GetZ()};
    collider["q"] = {q.GetX(), q.GetY(), q.GetZ(), q.GetW()};
    collider["slides"] = true;
    if (shrink > 0) collider["radius"] = collider["radius"].get<float>() - shrink;
    body_spec_["colliders"].push_back(std::move(collider));
  }
}

void RayCar::add_ray(const PeerJson& hinge, const PeerJson& body, JPH::Vec3 direction) {
  const PeerJson& cylinder = body["colliders"][0];
  const JPH::Mat44 pivot = matrix_of(hinge["in_chassis"]);
  auto* wheel = new JPH::WheelSettingsWV;
  vehicle_.mWheels.emplace_back(wheel);
  wheel->mPosition = pivot.GetTranslation() - direction * travel_;
  wheel->mSuspensionDirection = direction;
  wheel->mWheelUp = wheel->mSteeringAxis = -direction;
  // A roller's tilt is kept, since that is what presses a real car down in a corner.
  const JPH::Vec3 rolling = pivot.GetAxisX().Cross(direction).Normalized();
  wheel->mWheelForward = rolling * JPH::Sign(rolling.Dot(ahead));
  wheel->mRadius = cylinder["radius"];
  wheel->mWidth = 2 * cylinder["half_width"].get<float>();
  wheel->mInertia = body["mass"].get<float>() * JPH::Square(wheel->mRadius) / 2;
  wheel->mAngularDamping = wheel->mMaxSteerAngle = 0;
  for (JPH::LinearCurve* friction : {&wheel->mLongitudinalFriction, &wheel->mLateralFriction}) {
    friction->Clear();
    friction->AddPoint(0, cylinder["friction"]);
  }
  motors_.push_back({hinge["drive"], hinge["drag"], hinge["top_rate"], hinge["electric"],
                     vector_of(body["spin"]).Length()});
}

/// Each spring is sized for a quarter of the car, and a tire's is as long as rests it as drawn.
void RayCar::set_springs(const PeerSettings& settings, float gravity) {
  const float rate = 2 * JPH::JPH_PI * settings.at("hertz");
  const float share = mass_.mMass / 4;
  for (const JPH::Ref<JPH::WheelSettings>& wheel : vehicle_.mWheels) {
    const float sag = wheel->mSuspensionDirection == down ? gravity / (rate * rate) : 0;
    wheel->mSuspensionMinLength = 0;
    wheel->mSuspensionMaxLength = travel_ + sag;
    wheel->mSuspensionSpring = {JPH::ESpringMode::StiffnessAndDamping, share * rate * rate,
                                2 * share * rate * static_cast<float>(settings.at("damping"))};
  }
}

void RayCar::attach(JPH::Body& body, JPH::PhysicsSystem& system) const {
  auto* vehicle = new JPH::VehicleConstraint(body, vehicle_);
  vehicle->SetVehicleCollisionTester(
      new JPH::VehicleCollisionTesterRay(body.GetObjectLayer(), -down, JPH::JPH_PI));
  vehicle->SetCombineFriction([](JPH::uint, float& along, float& across, const JPH::Body& other,
                                 const JPH::SubShapeID& shape) {
    along = across = (along + surface_of(other, shape).friction) / 2;
  });
  for (JPH::uint i = 0; i < motors_.size(); ++i) {
    vehicle->GetWheel(i)->SetAngularVelocity(motors_[i].first_rate);
  }
  // The cars' own motors take the place of Jolt's engine, clutch and gearbox.
  vehicle->SetPreStepCallback(
      [motors = motors_](JPH::VehicleConstraint& car, const JPH::PhysicsStepListenerContext& step) {
        for (JPH::uint i = 0; i < motors.size(); ++i) {
          const Motor& motor = motors[i];
          auto* wheel = static_cast<JPH::WheelWV*>(car.GetWheel(i));
          const float short_of_top = motor.top_rate - wheel->GetAngularVelocity();
          const float share = motor.electric ? std::max(short_of_top / motor.top_rate, 0.0F) : 1;
          const float needed = short_of_top * wheel->GetSettings()->mInertia / step.mDeltaTime;
          wheel->ApplyTorque(std::clamp(needed, -motor.drag, motor.drive * share), step.mDeltaTime);
        }
      });
  system.AddConstraint(vehicle);
  system.AddStepListener(vehicle);
}

}  // namespace pitwall::bench
