#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

#include <cstdlib>
#include <filesystem>

namespace {

/// Gives each test a state folder of its own, so that none reads or writes the user's keys.
class ScratchStateHome : public Catch::TestEventListenerBase {
 public:
  using TestEventListenerBase::TestEventListenerBase;

  void testCaseStarting(const Catch::TestCaseInfo& test) override {
    TestEventListenerBase::testCaseStarting(test);
    folder_ = std::filesystem::temp_directory_path() / "pitwall-state-XXXXXX";
    if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread runs between tests.
    setenv("XDG_STATE_HOME", folder_.c_str(), 1);
  }

  void testCaseEnded(const Catch::TestCaseStats& stats) override {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
    TestEventListenerBase::testCaseEnded(stats);
  }

 private:
  std::string folder_;
};

}  // namespace

CATCH_REGISTER_LISTENER(ScratchStateHome)
