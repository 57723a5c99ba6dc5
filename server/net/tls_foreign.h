#pragma once

#include <chrono>

struct ssl_ctx_st;

namespace sotto::server {

/// Reaches into the OpenSSL contexts that another library makes on this thread while this object exists. A
/// handshake that one of them does on this thread fails once the peer has been silent for `patience`.
class ForeignTls {
public:
    explicit ForeignTls(std::chrono::milliseconds patience);
    ForeignTls(const ForeignTls&) = delete;
    ForeignTls& operator=(const ForeignTls&) = delete;
    ~ForeignTls();

    /// The latest context trusts only the CAs that it is given from now on. False if none has been made.
    [[nodiscard]] bool forgetAuthorities();

private:
    struct Hooks;

    std::chrono::milliseconds m_patience;
    ssl_ctx_st* m_latest = nullptr;
};

} // namespace sotto::server
