#include "server/evidence/journal.hpp"

#include "server/content/files.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using samples::must;
using samples::TempFolder;

TEST_CASE_METHOD(TempFolder, "Each record is in the file as soon as it is appended") {
  const std::vector<ReplayRecord> records = samples::record_sprint(1, 70);
  Journal journal(replay_path(path, "id"));
  for (std::size_t i = 0; i < records.size(); ++i) {
    REQUIRE_FALSE(journal.append(std::span(records).subspan(i, 1)));
    CHECK(must(read_file(path / "id.pwr")) == encode_replay(std::span(records).first(i + 1)));
  }
}

TEST_CASE_METHOD(TempFolder, "Records that could not be written go out once the disk is back") {
  const std::vector<ReplayRecord> records = samples::record_sprint(1, 70);
  Journal journal(path / "later" / "id.pwr");
  CHECK(journal.append(records).value().cause ==
        "cannot create a replay: No such file or directory");
  REQUIRE_FALSE(prepare_replay_folder(path / "later"));
  CHECK(is_empty(path / "later"));
  REQUIRE_FALSE(journal.seal());
  CHECK(must(read_file(path / "later" / "id.pwr")) == encode_replay(records));
}

TEST_CASE_METHOD(TempFolder, "A journal never writes over another file") {
  REQUIRE_FALSE(write_file(path / "id.pwr", "evidence"));
  CHECK(Journal(path / "id.pwr").append({}));
  CHECK(prepare_replay_folder(path / "id.pwr"));
  CHECK(must(read_text_file(path / "id.pwr")) == "evidence");
}

}  // namespace
}  // namespace pitwall
