#include "server/net/tls_foreign.h"

#include <openssl/ssl.h>
#include <sys/socket.h>

namespace sotto::server {

struct ForeignTls::Hooks {
    static inline thread_local ForeignTls* active = nullptr;

    static void limitHandshake(const SSL* connection, int event, int /*value*/) {
        if (active == nullptr || (event & SSL_CB_HANDSHAKE_START) == 0)
            return;
        const auto micros = std::chrono::microseconds(active->m_patience).count();
        const timeval limit{micros / std::micro::den, micros % std::micro::den};
        for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO})
            ::setsockopt(SSL_get_fd(connection), SOL_SOCKET, direction, &limit, sizeof limit);
    }

    static void adopt(void* context, void* /*data*/, CRYPTO_EX_DATA* /*all*/, int /*index*/, long /*number*/,
                      void* /*pointer*/) {
        if (active == nullptr)
            return;
        active->m_latest = static_cast<SSL_CTX*>(context);
        SSL_CTX_set_info_callback(active->m_latest, limitHandshake);
    }
};

ForeignTls::ForeignTls(std::chrono::milliseconds patience) : m_patience(patience) {
    // OpenSSL calls the constructor of each kind of extra data for every new context.
    [[maybe_unused]] static const int index =
        SSL_CTX_get_ex_new_index(0, nullptr, Hooks::adopt, nullptr, nullptr);
    Hooks::active = this;
}

ForeignTls::~ForeignTls() {
    Hooks::active = nullptr;
}

bool ForeignTls::forgetAuthorities() {
    X509_STORE* empty = m_latest != nullptr ? X509_STORE_new() : nullptr;
    if (empty != nullptr)
        SSL_CTX_set_cert_store(m_latest, empty);
    return empty != nullptr;
}

} // namespace sotto::server
