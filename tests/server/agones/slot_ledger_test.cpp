#include "server/agones/slot_ledger.hpp"

#include <catch2/catch.hpp>

namespace pitwall {
namespace {

struct LedgerRig {
  SlotLedger ledger{60};
  SlotCounter counter{0, 10};
  Occupancy server{.max_matches = 10};
  double now_s = 0;

  std::int64_t count_after(int seconds) {
    for (int i = 0; i < seconds; ++i) counter = ledger.reconcile(counter, server, ++now_s);
    return counter.count;
  }
};

TEST_CASE_METHOD(LedgerRig,
                 "A match that ends frees its slot but not one that was just allocated") {
  counter.count = 2;
  server.live_matches = 2;
  CHECK(count_after(100) == 2);
  ++counter.count;
  server.live_matches = 1;
  server.ended_matches = 1;
  CHECK(count_after(50) == 2);
}

TEST_CASE_METHOD(LedgerRig, "Each slot that no match claims is freed after its own wait") {
  counter.count = 1;
  CHECK(count_after(59) == 1);
  ++counter.count;
  CHECK(count_after(30) == 1);
  CHECK(count_after(40) == 0);
  CHECK_FALSE(ledger.idle(now_s));
  count_after(60);
  CHECK(ledger.idle(now_s));
}

TEST_CASE_METHOD(LedgerRig,
                 "A match is counted once whether its allocation is seen late or never") {
  server.live_matches = 1;
  CHECK(count_after(1) == 0);
  counter.count += GENERATE(0, 1);
  CHECK(count_after(1) == 1);
  CHECK(count_after(5) == 1);
}

TEST_CASE_METHOD(LedgerRig, "A server that takes no match offers no slot until it does again") {
  counter.count = 3;
  server.live_matches = 3;
  server.accepting = false;
  count_after(1);
  CHECK(counter == SlotCounter{3, 3});
  server.accepting = true;
  count_after(1);
  CHECK(counter == SlotCounter{3, 10});
}

TEST_CASE_METHOD(LedgerRig, "A server with something undelivered is never idle") {
  server.undelivered = true;
  count_after(1000);
  CHECK_FALSE(ledger.idle(now_s));
}

TEST_CASE_METHOD(LedgerRig, "A retiring server stays for its replacement and for an allocation") {
  const auto retire_for = [&](int seconds) {
    for (int i = 0; i < seconds; ++i) counter = ledger.reconcile(counter, server, ++now_s, true);
  };
  const int allocated = GENERATE(0, 1);
  counter.count = allocated;
  retire_for(60);
  CHECK(counter == SlotCounter{allocated, allocated});
  CHECK_FALSE(ledger.retired(now_s));
  server.live_matches = allocated;
  retire_for(1);
  CHECK(ledger.retired(now_s) == (allocated == 0));
}

}  // namespace
}  // namespace pitwall
