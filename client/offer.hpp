#pragma once

#include "pitwall/client/client.hpp"
#include "protocol/handshake.hpp"

namespace pitwall {

/// A client that offers the versions and constants of `offer`, in place of this build's.
Client client_offering(const Hello& offer, ClientOptions options);

}  // namespace pitwall
