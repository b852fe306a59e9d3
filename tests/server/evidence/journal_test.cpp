#include "server/evidence/journal.hpp"

#include "server/content/files.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using samples::must;
using testing::Scratch;

TEST_CASE_METHOD(Scratch, "Each record is in the file as soon as it is appended") {
  const std::vector<ReplayRecord> records = samples::record_sprint(1, 70);
  Journal journal(replay_path(folder(), "id"));
  for (std::size_t i = 0; i < records.size(); ++i) {
    REQUIRE_FALSE(journal.append(std::span(records).subspan(i, 1)));
    CHECK(must(read_file(folder() / "id.pwr")) == encode_replay(std::span(records).first(i + 1)));
  }
}

TEST_CASE_METHOD(Scratch, "Records that could not be written go out once the disk is back") {
  const std::vector<ReplayRecord> records = samples::record_sprint(1, 70);
  Journal journal(folder() / "later" / "id.pwr");
  CHECK(journal.append(records).value().cause ==
        "cannot create a replay: No such file or directory");
  REQUIRE_FALSE(prepare_replay_folder(folder() / "later"));
  CHECK(is_empty(folder() / "later"));
  REQUIRE_FALSE(journal.seal());
  CHECK(must(read_file(folder() / "later" / "id.pwr")) == encode_replay(records));
}

TEST_CASE_METHOD(Scratch, "A journal never writes over another file") {
  REQUIRE_FALSE(write_file(folder() / "id.pwr", "evidence"));
  CHECK(Journal(folder() / "id.pwr").append({}));
  CHECK(prepare_replay_folder(folder() / "id.pwr"));
  CHECK(must(read_text_file(folder() / "id.pwr")) == "evidence");
}

}  // namespace
}  // namespace pitwall
