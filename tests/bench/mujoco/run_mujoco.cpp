// Runs a world in MuJoCo, as `run_peer` in ../engines.hpp asks. Its argument is KEY=VALUE,...
#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include <mujoco/mujoco.h>

#include "tests/bench/mujoco/model_xml.hpp"

namespace pitwall::bench {
namespace {

PeerSettings mujoco_defaults() {
  return {{"steps", 8},         {"implicit", 0},  {"solver", 2},       {"iterations", 100},
          {"tolerance", 1e-4},  {"sparse", 1},    {"elliptic", 0},     {"impratio", 1},
          {"softness", 4},      {"damping", 0.5}, {"impedance", 0.95}, {"diagexact", 0},
          {"multiccd", 0},      {"ccd_mm", 1e-4}, {"plane", 1},        {"thickness_mm", 100},
          {"overlap_mm", 30},   {"band", 4},      {"sleeper", 1},      {"grip_ms", 0},
          {"flatness_mm", 0.01}};
}

mjModel* compile(const std::string& xml) {
  std::array<char, 1000> error{};
  const std::unique_ptr<mjSpec, void (*)(mjSpec*)> spec(
      mj_parseXMLString(xml.c_str(), nullptr, error.data(), error.size()), mj_deleteSpec);
  if (!spec) throw std::runtime_error(error.data());
  mjModel* model = mj_compile(spec.get(), nullptr);
  if (model == nullptr) throw std::runtime_error(mjs_getError(spec.get()));
  return model;
}

class MujocoWorld {
 public:
  MujocoWorld(const PeerJson& world, const PeerSettings& settings)
      : model_(compile(model_xml(world, settings)), mj_deleteModel),
        data_(mj_makeData(model_.get()), mj_deleteData),
        steps_(static_cast<int>(settings.at("steps"))),
        grip_s_(settings.at("grip_ms") / 1000),
        first_body_(model_->nbody - std::ssize(world["bodies"])) {
    mj_resetDataKeyframe(model_.get(), data_.get(), 0);
  }

  void step() {
    for (int step = 0; step < steps_; ++step) step_once(model_.get(), data_.get());
  }

  void end_frame(std::vector<double>& record) {
    mj_kinematics(model_.get(), data_.get());
    for (auto body = first_body_; body < model_->nbody; ++body) {
      const mjtNum* p = data_->xpos + 3 * body;
      const mjtNum* q = data_->xquat + 4 * body;
      record.insert(record.end(), {p[0], p[1], p[2], q[1], q[2], q[3], q[0]});
    }
  }

 private:
  /// The stages of `mj_step`, which would give a contact the greater friction and not the mean.
  void step_once(const mjModel* model, mjData* data) const {
    for (const auto stage : {mj_fwdKinematics, mj_makeM, mj_factorM, mj_collision}) {
      stage(model, data);
    }
    for (mjContact& contact : std::span(data->contact, data->ncon)) {
      const auto friction = [&](int side) { return model->geom_friction[3 * contact.geom[side]]; };
      contact.friction[0] = contact.friction[1] =
          std::max((friction(0) + friction(1)) / 2, mjMINMU);
      // A contact that slides pushes its bodies apart, the less the slower its friction is to grip.
      if (grip_s_ > 0) std::ranges::copy(std::array{grip_s_, 1.0}, contact.solreffriction);
    }
    for (const auto stage :
         {mj_makeConstraint, mj_island, mj_projectConstraint, mj_transmission, mj_fwdVelocity,
          mj_fwdActuation, mj_fwdAcceleration, mj_fwdConstraint}) {
      stage(model, data);
    }
    if (std::ranges::any_of(std::span(data->qacc, model->nv), mju_isBad)) {
      throw std::runtime_error("the simulation has diverged");
    }
    (model->opt.integrator == mjINT_EULER ? mj_Euler : mj_implicit)(model, data);
  }

  std::unique_ptr<mjModel, void (*)(mjModel*)> model_;
  std::unique_ptr<mjData, void (*)(mjData*)> data_;
  int steps_;
  double grip_s_;
  std::ptrdiff_t first_body_;
};

/// By itself MuJoCo would print among the frames, and write a log file. It warns when it has had
/// to drop contacts, so a warning ends the run as well.
void stop_at_fault(const char* message) {
  std::cerr << "MuJoCo: " << message << '\n';
  std::_Exit(2);
}

}  // namespace
}  // namespace pitwall::bench

int main(int argc, char** argv) try {
  using namespace pitwall::bench;
  mju_user_error = mju_user_warning = stop_at_fault;
  run_frames<MujocoWorld>(with_changes(mujoco_defaults(), argc > 1 ? argv[1] : ""));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "MuJoCo: " << error.what() << '\n';
  return 2;
}
