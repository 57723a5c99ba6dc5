#include "client/core/client.h"

#include "client/core/contacts.h"
#include "client/core/conversations.h"
#include "client/core/courier.h"
#include "client/core/housekeeping.h"
#include "client/core/inbox.h"
#include "client/core/key_pinning.h"

namespace sotto::core {

/// Each member uses only those above it.
struct Client::Parts {
    Parts(const Environment& environment, std::shared_ptr<store::ProfileFolder> lockedFolder,
          std::unique_ptr<store::Profile> openProfile, Account loadedAccount)
        : folder(std::move(lockedFolder)), profile(std::move(openProfile)), account(std::move(loadedAccount)),
          context{environment, *profile, account} {
        session.onLogin([this](const protocol::LoginReply& login) {
            if (login.wentBack)
                repair.resendUnconfirmed();
        });
        QObject::connect(&inbox, &Inbox::caughtUp, &inbox, [this] { housekeeping.sweep(); });
    }

    std::shared_ptr<store::ProfileFolder> folder;
    std::unique_ptr<store::Profile> profile;
    Account account;
    Context context;

    Changes changes{profile->database()};
    Housekeeping housekeeping{context};
    Timeline timeline{context, changes};
    Channels channels{context};
    Outbox outbox{context, channels, timeline};
    KeyPinning pinning{context, outbox, timeline, changes};
    Contacts contacts{context, outbox, timeline, changes};
    Conversations conversations{context, outbox, changes};
    Admission admission{context, outbox, timeline};
    Repair repair{context, channels, outbox, timeline};

    Session session{context};
    PrekeyPublisher prekeys{context, session};
    Directory directory{session, pinning};
    Courier courier{context, session, directory, channels, outbox, timeline, changes};
    Inbox inbox{
        context, session, directory, changes, {channels, outbox, timeline, admission, repair, prekeys}};
};

Result<std::unique_ptr<Client>> Client::open(const Environment& environment,
                                             std::shared_ptr<store::ProfileFolder> folder,
                                             const SecretBytes& passphrase) {
    auto profile = store::Profile::open(environment.crypto, folder->profileFile(), passphrase);
    if (!profile)
        return profile.error();
    auto account =
        (*profile)->read([&]() -> Result<Account> { return Account::load(environment.crypto, **profile); });
    if (!account)
        return account.error();
    return std::unique_ptr<Client>(new Client(
        std::make_unique<Parts>(environment, std::move(folder), std::move(*profile), std::move(*account))));
}

Client::Client(std::unique_ptr<Parts> parts) : m_parts(std::move(parts)) {}

Client::~Client() = default;

QString Client::name() const {
    return m_parts->account.name;
}

Changes& Client::changes() {
    return m_parts->changes;
}

Session& Client::session() {
    return m_parts->session;
}

Directory& Client::directory() {
    return m_parts->directory;
}

Contacts& Client::contacts() {
    return m_parts->contacts;
}

Conversations& Client::conversations() {
    return m_parts->conversations;
}

Courier& Client::courier() {
    return m_parts->courier;
}

Inbox& Client::inbox() {
    return m_parts->inbox;
}

} // namespace sotto::core
