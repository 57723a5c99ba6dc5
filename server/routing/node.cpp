#include "server/routing/node.h"

#include "common/base/encoding.h"

namespace sotto::server {
namespace {

std::uint64_t randomNumber(const crypto::Provider& crypto) {
    return Reader(crypto.randomId<protocol::Mark>()).u64();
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

Result<Snapshot> Snapshot::load(Store& store) {
    if (const auto created = createAuthorityIfBlank(store); !created)
        return created.error();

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
        if (alone) {
            snapshot->occupiedMailboxes = store.mailboxes().occupied();
            snapshot->steps = store.steps().numbers();
        }
    });
    return loaded ? std::move(snapshot) : loaded.error();
}

Node::Node(const crypto::Provider& provider, const Clock& wallClock, Runner<Store>& runner,
           const Policy& chosen, Snapshot snapshot)
    : crypto(provider), clock(wallClock), policy(chosen), authority(snapshot.authority),
      authorityHash(crypto.sha256({authority.certificate()})), registry(randomNumber(crypto)),
      tombstones(std::move(snapshot.tombstones)), mayHoldMail(std::move(snapshot.occupiedMailboxes)),
      steps(std::move(snapshot.steps)),
      jobs(runner, std::move(snapshot.history), static_cast<qint64>(randomNumber(crypto))) {
    for (Client& client : snapshot.clients)
        registry.registerNewClient(std::move(client));
}

} // namespace sotto::server
