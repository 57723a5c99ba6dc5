#include "client/e2ee/root_key.h"

namespace sotto::e2ee {

std::optional<RatchetStep> stepRoot(const crypto::Provider& crypto, const RootKey& root,
                                    const crypto::X25519KeyPair& ours, const crypto::X25519Public& theirs,
                                    const crypto::KemSecret* kemSecret) {
    const auto shared = crypto.x25519(ours, theirs);
    if (!shared)
        return std::nullopt;
    SecretBytes input(shared->view());
    if (kemSecret != nullptr)
        input.append(kemSecret->view());
    Secret<64, RatchetStep> output;
    crypto.hkdfSha256(root.view(), input.view(), "Sotto ratchet", output.writable());
    return RatchetStep{RootKey(output.span().first<32>()), {ChainKey(output.span().last<32>()), 0}};
}

} // namespace sotto::e2ee
