#include "common/protocol/authority_change.h"

#include "common/base/encoding.h"

#include <QByteArrayList>

namespace sotto::protocol {
namespace {

QByteArray changeStatement(const crypto::Digest& next) {
    return Writer().bytes("Sotto next CA").raw(next).take();
}

} // namespace

QByteArray AuthorityChange::sign(const crypto::CertificateAuthority& previous, const crypto::Digest& next) {
    return Writer()
        .bytes(previous.certificate())
        .raw(next)
        .bytes(previous.sign(changeStatement(next)))
        .take();
}

std::optional<AuthorityChange> AuthorityChange::verify(ByteView encoded) {
    Reader reader(encoded);
    AuthorityChange change{reader.bytes().toByteArray(), reader.fixed<crypto::Digest>()};
    return crypto::hasSigned(change.previous, changeStatement(change.next), reader.bytes())
               ? std::optional(std::move(change))
               : std::nullopt;
}

bool leadsTo(const crypto::Provider& crypto, const QByteArrayList& changes, crypto::Digest from,
             const crypto::Digest& to) {
    for (const QByteArray& encoded : changes.mid(0, MaxAuthorityChanges)) {
        if (const auto change = AuthorityChange::verify(encoded);
            change && crypto.sha256({change->previous}) == from)
            from = change->next;
    }
    return from == to;
}

} // namespace sotto::protocol
