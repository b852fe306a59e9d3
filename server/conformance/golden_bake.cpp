#include "pitwall/protocol/content.hpp"
#include "server/conformance/golden.hpp"
#include "sim/math/bytes.hpp"

namespace pitwall {
namespace {

/// Lists the fields of a golden once, for `GoldenWriter` and `GoldenReader` alike.
struct GoldenFields {
  template <class Io, class Value>
  static void of(Io& io, Value& value) {
    using Type = std::remove_const_t<Value>;
    if constexpr (std::is_same_v<Type, RaceSetup>) {
      io(value.physics_version, value.track, value.cars, value.seed, value.laps, value.rules);
    } else if constexpr (std::is_same_v<Type, SceneSpec>) {
      io(value.frames, value.world.config, value.world.ground, value.world.cars, value.track,
         value.inputs);
      io.loose(value);
    } else if constexpr (std::is_same_v<Type, ReleasedGolden>) {
      io(value.baked);
    } else if constexpr (std::is_same_v<Type, WorldConfig>) {
      io(value.physics_version, value.gravity, value.substeps, value.iterations,
         value.contact_normal_order_policy);
    } else if constexpr (std::is_same_v<Type, Material>) {
      io(value.friction, value.restitution, value.rolling_resistance, value.density);
    } else if constexpr (std::is_same_v<Type, CarPlacement>) {
      io(value.name, value.car, value.pose, value.velocity, value.motor, value.broken);
    } else if constexpr (std::is_same_v<Type, SceneInput>) {
      io(value.car, value.skill, value.frame, value.until);
    } else {
      io.plain(value);
    }
  }
};

struct GoldenWriter {
  ByteWriter plain;

  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  /// A scene's own bodies, joints and zones travel as a track with no route.
  void loose(const SceneSpec& scene) {
    put(TrackSpec{
        .bodies = scene.world.bodies, .joints = scene.world.joints, .zones = scene.zones});
  }

  template <class List>
  void put_list(const List& items) {
    plain(static_cast<std::uint32_t>(items.size()));
    for (const auto& item : items) put(item);
  }
  template <class Item>
  void put(const std::vector<Item>& items) {
    put_list(items);
  }
  template <class Item>
  void put(const std::optional<Item>& item) {
    plain(item.has_value());
    if (item) put(*item);
  }
  void put(const std::string& text) { put_list(text); }
  void put(const CarSpec& car) { put_list(bake_car(car).bytes()); }
  void put(const Rules& rules) { put_list(bake_rules(rules).bytes()); }
  void put(const TrackSpec& track) { put_list(bake_track(track).bytes()); }
  template <class Value>
  void put(const Value& value) {
    GoldenFields::of(*this, value);
  }
};

struct GoldenReader {
  ByteReader plain;
  MaybeError error;

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

  void loose(SceneSpec& scene) {
    TrackSpec holder;
    get(holder);
    scene.world.bodies = std::move(holder.bodies);
    scene.world.joints = std::move(holder.joints);
    scene.zones = std::move(holder.zones);
  }

  template <class List>
  void get_list(List& items) {
    std::uint32_t size = 0;
    plain(size);
    while (items.size() < size && plain.ok()) {
      items.push_back({});
      get(items.back());
    }
  }
  template <class Spec>
  void get_baked(Spec& spec, Result<Spec> (*unbake)(ByteView)) {
    Bytes baked;
    get_list(baked);
    Result<Spec> unbaked = unbake(baked);
    if (unbaked) {
      spec = *std::move(unbaked);
    } else {
      error = unbaked.error();
    }
  }
  template <class Item>
  void get(std::vector<Item>& items) {
    get_list(items);
  }
  template <class Item>
  void get(std::optional<Item>& item) {
    bool present = false;
    plain(present);
    if (present) get(item.emplace());
  }
  void get(std::string& text) { get_list(text); }
  void get(CarSpec& car) { get_baked(car, unbake_car); }
  void get(Rules& rules) { get_baked(rules, unbake_rules); }
  void get(TrackSpec& track) { get_baked(track, unbake_track); }
  template <class Value>
  void get(Value& value) {
    GoldenFields::of(*this, value);
  }
};

}  // namespace

Bytes bake_golden(const Golden& golden) {
  Bytes baked;
  GoldenWriter write{ByteWriter(baked)};
  write(golden.name, static_cast<std::uint8_t>(golden.run.index()));
  std::visit(write, golden.run);
  return baked;
}

Result<Golden> unbake_golden(ByteView baked) {
  GoldenReader read{ByteReader(baked)};
  Golden golden;
  std::uint8_t alternative = 0;
  read(golden.name, alternative);
  if (alternative == 1) golden.run = RaceSetup{};
  if (alternative == 2) golden.run = ReleasedGolden{};
  std::visit(read, golden.run);
  if (!read.plain.ok() || !read.plain.rest().empty()) return Error{"", "not a baked golden"};
  if (read.error) return *read.error;
  return golden;
}

}  // namespace pitwall
