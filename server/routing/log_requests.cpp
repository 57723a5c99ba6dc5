#include "server/routing/log_requests.h"

namespace sotto::server {
namespace {

struct LogProof {
    LoggedAccount own;
    QJsonArray paths;
};

/// A head that this server has signed and no longer has shows that its data went back. It owns up to that
/// with a new epoch.
void noteLostHeads(Store& store, const crypto::Provider& crypto, const QByteArray& authority,
                   const QByteArrayList& heads) {
    for (const QByteArray& encoded : heads) {
        const auto isLost = [&, head = protocol::LogHead::parse(encoded)] {
            LogTable log = store.log(crypto);
            const protocol::LogHead own = log.head();
            return head && *head != own && head->epoch >= own.epoch &&
                   !log.pathFrom(head->tree, own.tree.size);
        };
        const auto head = isLost() ? protocol::LogHead::verify(authority, encoded) : std::nullopt;
        if (!head || head->epoch == std::numeric_limits<std::uint32_t>::max())
            continue;
        store.lockRegistry();
        if (isLost())
            store.log(crypto).openEpoch(head->epoch);
    }
}

Result<LogProof> proofFor(Store& store, const crypto::Provider& crypto, const protocol::AccountId& asker,
                          const QByteArrayList& heads) {
    LogTable log = store.log(crypto);
    const auto own = log.find(asker);
    if (!own)
        return ErrorCode::Removed;
    LogProof proof{*own};
    for (const QByteArray& encoded : heads) {
        const auto head = protocol::LogHead::parse(encoded);
        const auto path =
            head && *head != own->head ? log.pathFrom(head->tree, own->head.tree.size) : std::nullopt;
        Writer writer;
        protocol::writePath(writer, path.value_or(protocol::HashPath()));
        proof.paths.append(protocol::toBase64(writer.take()));
    }
    return proof;
}

} // namespace

void proveLog(Node& node, const Request& request, const QJsonObject& fields) {
    QByteArrayList heads;
    for (const auto& head : fields["heads"_L1].toArray())
        heads.append(protocol::fromBase64(head));
    if (heads.size() > protocol::MaxHeadsToCheck) {
        request.fail(ErrorCode::TooLarge);
        return;
    }
    request.defer(
        node.jobs, Effect::Frees,
        [&crypto = node.crypto, authority = node.authority.certificate(), heads,
         asker = request.session->member().address.account](Store& store) {
            noteLostHeads(store, crypto, authority, heads);
            return proofFor(store, crypto, asker, heads);
        },
        [&node](const Result<LogProof>& proof) -> Result<QJsonObject> {
            if (!proof)
                return proof.error();
            QJsonObject reply = node.infoOf(proof->own).toJson();
            reply["paths"_L1] = proof->paths;
            return reply;
        });
}

void listAuthorities(Node& node, const Request& request) {
    request.defer(
        node.jobs, Effect::Reads,
        [](Store& store) -> Result<QJsonObject> {
            QJsonArray changes;
            for (const QByteArray& change : store.settings().authorityChanges())
                changes.append(protocol::toBase64(change));
            return QJsonObject{{u"changes"_s, changes},
                               {u"team_record"_s, protocol::toBase64(store.settings().teamAuthority())}};
        },
        std::identity());
}

} // namespace sotto::server
