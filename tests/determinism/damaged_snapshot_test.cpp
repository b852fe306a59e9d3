#include <cstring>
#include <limits>

#include "pitwall/protocol/snapshot_codec.hpp"
#include "tests/determinism/brawl.hpp"

namespace pitwall::samples {
namespace {

/// A snapshot from the thick of a race, and the race a little later.
struct RaceToDamage {
  Race race = must(Race::create(brawl_setup(1)));
  Snapshot sound;
  std::uint64_t hash = 0;

  RaceToDamage() {
    while (!has_dart_in_flight(race.world()) && !race.over()) race.step(brawl_inputs(race, 1));
    for (int i = 0; i < 10; ++i) race.step(brawl_inputs(race, 1));
    sound = race.labelled_snapshot();
    for (int i = 0; i < 10; ++i) race.step(brawl_inputs(race, 1));
    hash = race.hash();
  }

  bool refuses(const Snapshot& snapshot) { return race.restore(snapshot) && race.hash() == hash; }

  /// Overwrites in turn each number of the fields that `pick` takes. Gives how many there were.
  template <class Number, class Pick>
  int check_refuses_in_each(Number value, Pick pick) {
    Snapshot damaged = sound;
    std::size_t at = 0;
    int count = 0;
    for (const StateLegend::Owner& owner : sound.legend.owners) {
      for (const std::size_t index : owner.fields) {
        const StateLegend::Field& field = sound.legend.fields[index];
        for (int i = 0; i < field.count; ++i, at += field.width) {
          if (field.width != sizeof value || !pick(field)) continue;
          damaged.state = sound.state;
          std::memcpy(&damaged.state[at], &value, sizeof value);
          if (!refuses(damaged)) FAIL(owner.name << " " << field.name << " took " << +value);
          ++count;
        }
      }
    }
    return count;
  }
};

TEST_CASE_METHOD(RaceToDamage, "A state that is cut off anywhere, or too long, changes nothing") {
  Snapshot damaged = sound;
  damaged.state.push_back(0);
  CHECK(refuses(damaged));
  for (std::size_t size = sound.state.size(); size-- > 0;) {
    damaged.state.resize(size);
    if (size % 7 == 0 || size + 64 > sound.state.size()) REQUIRE(refuses(damaged));
  }
}

TEST_CASE_METHOD(RaceToDamage, "A state with any number that is not finite changes nothing") {
  const auto is_real = [](const auto& field) {
    return field.kind == StateLegend::Field::Kind::real;
  };
  const int count = check_refuses_in_each(std::numeric_limits<double>::quiet_NaN(), is_real) +
                    check_refuses_in_each(-std::numeric_limits<float>::infinity(), is_real);
  CHECK(count > 500);
}

TEST_CASE_METHOD(RaceToDamage, "A state with any index out of range changes nothing") {
  const auto is_index = [](const StateLegend::Field& field) {
    return field.name == "contact.key.collider" || field.name == "contact.key.other" ||
           field.name.ends_with("checkpoint") || field.name.ends_with("_count") ||
           field.name.ends_with("status");
  };
  CHECK(check_refuses_in_each(std::int32_t{1'000'000}, is_index) +
            check_refuses_in_each(std::int16_t{30'000}, is_index) >
        30);
  CHECK(check_refuses_in_each(std::int32_t{-2}, is_index) +
            check_refuses_in_each(std::int16_t{-2}, is_index) >
        30);
  CHECK(check_refuses_in_each(std::uint8_t{200}, is_index) > 8);
}

TEST_CASE_METHOD(RaceToDamage, "A change to any pinned constant is refused by its name") {
  REQUIRE(sound.constants.size() == pinned_constants(current_physics_version).size());
  for (OfferedConstant& constant : sound.constants) {
    const double pinned = std::exchange(constant.value, std::nextafter(constant.value, 1e300));
    CHECK(race.restore(sound).value_or(Error{}).field == constant.name);
    constant.value = pinned;
  }
  ++sound.physics_version;
  CHECK(race.restore(sound).value_or(Error{}).field == "physics_version");
  CHECK(race.hash() == hash);
}

TEST_CASE("A snapshot's file that is cut off or has a flipped bit, at any byte, is refused") {
  Snapshot snapshot = must(Lab::create(must(load_scene(testing::example_path("plate.scene.json")))))
                          .labelled_snapshot();
  snapshot.constants.resize(3);  // Each try hashes the whole file.
  Bytes file = encode_snapshot(snapshot);
  REQUIRE(decode_snapshot(file));
  for (std::size_t at = 0; at < file.size(); ++at) {
    REQUIRE_FALSE(decode_snapshot(ByteView(file).first(at)));
    for (int bit = 0; bit < 8; ++bit) {
      file[at] ^= 1 << bit;
      if (decode_snapshot(file)) FAIL("bit " << bit << " of byte " << at);
      file[at] ^= 1 << bit;
    }
  }
}

TEST_CASE_METHOD(RaceToDamage, "A snapshot's file whose legend does not fit its state is refused") {
  SECTION("too short") { sound.legend.owners.pop_back(); }
  SECTION("an unknown field") { sound.legend.owners[0].fields[0] = 60'000; }
  SECTION("an odd width") { sound.legend.fields.push_back({"odd", {}, 9, 1}); }
  CHECK(decode_snapshot(encode_snapshot(sound)).error().cause == "the snapshot is malformed");
}

}  // namespace
}  // namespace pitwall::samples
