#include "server/routing/node.h"

#include "common/protocol/authority_change.h"

namespace sotto::server {
namespace {

std::uint64_t randomNumber(const crypto::Provider& crypto) {
    return Reader(crypto.randomId<protocol::EnvelopeId>()).u64();
}

Result<> completeLog(Store& store, const crypto::Provider& crypto) {
    bool isComplete = false;
    if (auto looked = store.read([&] { isComplete = store.log(crypto).isComplete(); }); !looked || isComplete)
        return looked;
    return store.write([&] {
        store.lockRegistry();
        store.log(crypto).complete();
    });
}

} // namespace

Q_LOGGING_CATEGORY(serverLog, "sotto.server")

Result<> createAuthorityIfBlank(Store& store) {
    bool isBlank = false;
    if (auto looked = store.read([&] { isBlank = store.settings().isBlank(); }); !looked || !isBlank)
        return looked;
    return store.write([&] {
        store.lockRegistry();
        if (store.settings().isBlank())
            store.settings().setAuthority(crypto::CertificateAuthority::create());
    });
}

Result<Snapshot> Snapshot::load(Store& store, const crypto::Provider& crypto) {
    if (const auto created = createAuthorityIfBlank(store); !created)
        return created.error();

    const auto completed = completeLog(store, crypto);
    return completed ? read(store) : completed.error();
}

Result<Snapshot> Snapshot::read(Store& store) {

    Result<Snapshot> snapshot = ErrorCode::Damaged;
    const auto loaded = store.read([&] {
        // Where others change stocks and mailboxes, they are looked up each time instead.
        const bool alone = !store.isShared();
        const auto stocks = alone ? AccountTable::Stocks::Counted : AccountTable::Stocks::LeftOut;
        const auto authority = store.settings().authority();
        if (!authority)
            return;
        snapshot = Snapshot{*authority, store.accounts().all(stocks), store.accounts().tombstones(),
                            store.history().load()};
        const auto first = protocol::AuthorityChange::verify(store.settings().authorityChanges().value(0));
        snapshot->firstAuthority = first ? first->previous : authority->certificate();
        if (alone) {
            snapshot->occupiedMailboxes = store.mailboxes().occupied();
            snapshot->steps = store.steps().numbers();
        }
    });
    return loaded ? std::move(snapshot) : loaded.error();
}

Node::Node(const crypto::Provider& provider, const Clock& wallClock, Runner<Store>& runner,
           const Policy& chosen, Snapshot snapshot)
    : crypto(provider), clock(wallClock), policy(chosen), firstAuthority(snapshot.firstAuthority),
      authority(snapshot.authority), authorityHash(crypto.sha256({authority.certificate()})),
      registry(randomNumber(crypto)), tombstones(std::move(snapshot.tombstones)),
      mayHoldMail(std::move(snapshot.occupiedMailboxes)), steps(std::move(snapshot.steps)),
      jobs(runner, std::move(snapshot.history), static_cast<qint64>(randomNumber(crypto))) {
    marks.keyWith(authority);
    for (Client& client : snapshot.clients)
        registry.registerNewClient(std::move(client));
}

void Node::setAuthority(const crypto::CertificateAuthority& next) {
    authority = next;
    marks.keyWith(authority);
    authorityHash = crypto.sha256({authority.certificate()});
}

protocol::ClientInfo Node::infoOf(LoggedAccount logged) const {
    logged.proof.head = logged.head.sign(authority);
    return {logged.name, false, logged.deviceList, {}, logged.proof.encode()};
}

} // namespace sotto::server
