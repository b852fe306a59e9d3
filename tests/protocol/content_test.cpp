#include "pitwall/protocol/snapshot_codec.hpp"
#include "protocol/transfer.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using samples::must;

TEST_CASE("A race from baked content has the bits of the race from its files") {
  const RaceSetup setup{.track = must(load_track("oval")),
                        .cars = {must(load_car("heavy")), must(load_car("speed"))}};
  RaceSetup unbaked{.track = must(unbake_track(bake_track(setup.track).bytes()))};
  for (const CarSpec& car : setup.cars) {
    unbaked.cars.push_back(must(unbake_car(bake_car(car).bytes())));
    CHECK(bake_car(unbaked.cars.back()).ref() == bake_car(car).ref());
  }
  Race original = must(Race::create(setup));
  Race copy = must(Race::create(unbaked));
  while (original.frame() < samples::green_light + 30) {
    original.step({});
    copy.step({});
  }
  CHECK(copy.hash() == original.hash());
}

TEST_CASE("Baked content of the wrong kind or cut short is refused") {
  const Content car = bake_car(must(load_car("speed")));
  CHECK_FALSE(unbake_track(car.bytes()));
  CHECK_FALSE(unbake_car(car.bytes().first(car.bytes().size() / 2)));
  CHECK_FALSE(unbake_car({}));
}

TEST_CASE("Content travels in chunks that each fit a message, and is checked by its hash") {
  Bytes bytes(2 * content_chunk_bytes + 1, 7);
  const std::vector offered{Content(bytes)};
  const bool spoil = GENERATE(false, true);
  ContentDownload download(offered[0].ref());
  for (int i = 0; i < 2; ++i) {
    ContentChunk chunk = must(serve_chunk(download.request(), offered));
    CHECK(decode_message(encode_message(chunk)));
    if (spoil) chunk.bytes[5] = 8;
    CHECK_FALSE(must(download.accept(chunk)));
    CHECK_FALSE(download.accept(chunk));
  }
  const auto whole = download.accept(must(serve_chunk(download.request(), offered)));
  if (spoil) {
    CHECK(whole.error().cause == "the content does not match its hash");
  } else {
    CHECK(must(whole)->ref() == offered[0].ref());
  }
}

TEST_CASE("A request for other content or past the end is refused") {
  const std::vector offered{Content(Bytes{1, 2, 3})};
  CHECK(serve_chunk({offered[0].ref(), 3}, offered).error().cause == "is past the end");
  CHECK(serve_chunk({{offered[0].ref().id, 4}, 3}, offered).error().cause == "is not on offer");
}

TEST_CASE("An encoded snapshot restores a race, unless a byte of it has changed") {
  Race race = must(Race::create(samples::sprint_setup()));
  while (race.frame() < samples::green_light + 20) race.step({});
  const Bytes file = encode_snapshot(race.snapshot());

  Race restored = must(Race::create(samples::sprint_setup()));
  REQUIRE_FALSE(restored.restore(must(decode_snapshot(file))));
  race.step({});
  restored.step({});
  CHECK(restored.hash() == race.hash());

  for (std::size_t at = 0; at < file.size(); at += 37) {
    Bytes changed = file;
    changed[at] ^= 1;
    REQUIRE_FALSE(decode_snapshot(changed));
    REQUIRE_FALSE(decode_snapshot(ByteView(file).first(at)));
  }
}

}  // namespace
}  // namespace pitwall
