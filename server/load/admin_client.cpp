#include "server/load/admin_client.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "server/content/json_tree.hpp"

namespace pitwall {
namespace {

Result<HttpResponse> call_admin(const AdminClient& admin, const std::string& method,
                                const std::string& path, std::string body = {}) {
  OutgoingRequest request{.method = method,
                          .url = admin.url.below(path),
                          .body = std::move(body),
                          .limit = std::chrono::seconds(60),
                          .trust = admin.trust};
  if (!admin.token.empty()) request.headers = {{"Authorization", "Bearer " + admin.token}};
  return fetch(std::move(request));
}

Error admin_refusal(const std::string& path, const HttpResponse& response) {
  const Result<nlohmann::json> answer = parse_json(response.body);
  const bool explained = answer && answer->contains("error") && answer->at("error").is_string();
  return {path, explained ? printable(answer->at("error").get<std::string>())
                          : fmt::format("status {}; is that an admin port?", response.status)};
}

}  // namespace

Result<OrderedMatch> AdminClient::create(std::string order) const {
  const std::string path = "/v1/matches";
  const Result<HttpResponse> response = call_admin(*this, "POST", path, std::move(order));
  if (!response) return response.error();
  if (response->status == 429) return OrderedMatch{.refusal = admin_refusal(path, *response).cause};
  if (response->status != 201) return admin_refusal(path, *response);
  const Result<nlohmann::json> answer = parse_json(response->body);
  if (!answer) return answer.error().within(path);
  try {
    const Result<Url> listen =
        Url::parse_game(answer->at("connect").at("listen").at("url").get<std::string>());
    if (!listen) return listen.error().within(path);
    return OrderedMatch{"", answer->at("id"), answer->at("tickets"), *listen};
  } catch (const nlohmann::json::exception& error) {
    return Error{path, error.what()};
  }
}

MaybeError AdminClient::abort(const std::string& id) const {
  const Result<HttpResponse> response = call_admin(*this, "DELETE", "/v1/matches/" + id);
  return response ? MaybeError() : response.error();
}

Result<MetricsPage> AdminClient::scrape() const {
  const Result<HttpResponse> response = call_admin(*this, "GET", "/metrics");
  if (!response) return response.error();
  if (!response->succeeded()) return admin_refusal("/metrics", *response);
  return MetricsPage(response->body);
}

}  // namespace pitwall
