#include "server/net/tls_library.h"

#include <openssl/core_dispatch.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

namespace sotto::server {
namespace {

constexpr const char* NarrowProviderName = "sotto-tls";

OSSL_PROVIDER* defaultProvider() {
    static OSSL_PROVIDER* const provider = OSSL_PROVIDER_try_load(nullptr, "default", 1);
    return provider;
}

/// Those of the default provider's algorithms that have one of `names` and `property`, and then an empty one.
std::vector<OSSL_ALGORITHM> algorithmsAmong(int operation, std::initializer_list<std::string_view> names,
                                            std::string_view property) {
    std::vector<OSSL_ALGORITHM> kept;
    int noCache = 0;
    const OSSL_ALGORITHM* offered = OSSL_PROVIDER_query_operation(defaultProvider(), operation, &noCache);
    for (; offered != nullptr && offered->algorithm_names != nullptr; ++offered) {
        const std::string_view aliases = offered->algorithm_names;
        if (std::ranges::count(names, aliases.substr(0, aliases.find(':'))) > 0 &&
            std::string_view(offered->property_definition).find(property) != std::string_view::npos)
            kept.push_back(*offered);
    }
    kept.emplace_back();
    return kept;
}

const OSSL_ALGORITHM* queryNarrowProvider(void* /*context*/, int operation, int* noCache) {
    static const auto keyTypes =
        algorithmsAmong(OSSL_OP_KEYMGMT, {"RSA", "RSA-PSS", "EC", "X25519", "X448", "HMAC"}, {});
    static const auto decoders =
        algorithmsAmong(OSSL_OP_DECODER, {"RSA", "EC"}, "structure=SubjectPublicKeyInfo");
    *noCache = 0;
    switch (operation) {
    case OSSL_OP_KEYMGMT: return keyTypes.data();
    case OSSL_OP_DECODER: return decoders.data();
    default: return OSSL_PROVIDER_query_operation(defaultProvider(), operation, noCache);
    }
}

int narrowProviderCapabilities(void* /*context*/, const char* capability, OSSL_CALLBACK* report,
                               void* argument) {
    return OSSL_PROVIDER_get_capabilities(defaultProvider(), capability, report, argument);
}

int startNarrowProvider(const OSSL_CORE_HANDLE* /*core*/, const OSSL_DISPATCH* /*offered*/,
                        const OSSL_DISPATCH** functions, void** context) {
    static const std::array<OSSL_DISPATCH, 3> table{{
        {OSSL_FUNC_PROVIDER_QUERY_OPERATION, reinterpret_cast<void (*)()>(queryNarrowProvider)},
        {OSSL_FUNC_PROVIDER_GET_CAPABILITIES, reinterpret_cast<void (*)()>(narrowProviderCapabilities)},
    }};
    *functions = table.data();
    *context = OSSL_PROVIDER_get0_provider_ctx(defaultProvider());
    return 1;
}

OSSL_LIB_CTX* makeNarrowLibrary() {
    const bool isSlow = OPENSSL_version_major() == 3 && OPENSSL_version_minor() < 2;
    // A system that is set up for other providers keeps them.
    if (!isSlow || OSSL_PROVIDER_available(nullptr, "default") != 1 ||
        EVP_default_properties_is_fips_enabled(nullptr) == 1)
        return nullptr;
    OSSL_LIB_CTX* library = OSSL_LIB_CTX_new();
    const bool loaded = library != nullptr &&
                        OSSL_PROVIDER_add_builtin(library, NarrowProviderName, startNarrowProvider) == 1 &&
                        OSSL_PROVIDER_load(library, NarrowProviderName) != nullptr;
    return loaded ? library : nullptr;
}

} // namespace

OSSL_LIB_CTX* tlsLibrary() {
    static OSSL_LIB_CTX* const library = makeNarrowLibrary();
    return library;
}

} // namespace sotto::server
