#include "server/delivery/signing.hpp"

#include "server/config/secrets.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using samples::must;

TEST_CASE("A webhook's signature is the one that Standard Webhooks publishes") {
  OutgoingRequest request{.body = R"({"test": 2432232314})"};
  const std::string key = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
  sign_webhook(request, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330'000,
               must(parse_webhook_secrets(key + " " + key)));
  const std::string signature = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=";
  CHECK(find_header(request.headers, "webhook-signature") == signature + " " + signature);
  CHECK(must(parse_webhook_secrets("whsec_" + to_base64(Bytes(32, 0xfb))))[0] == Bytes(32, 0xfb));
}

TEST_CASE("A path is signed for S3 with the same escapes however it was typed") {
  CHECK(canonical_path("/a%2db/c+d=%3d~/%c3%a9") == "/a-b/c%2Bd%3D%3D~/%C3%A9");
  CHECK(canonical_path("/100%") == "/100%25");
}

}  // namespace
}  // namespace pitwall
