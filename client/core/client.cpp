#include "client/core/client.h"

#include "client/core/backups.h"
#include "client/core/chat/expiry.h"
#include "client/core/contacts.h"
#include "client/core/conversations.h"
#include "client/core/delivery/courier.h"
#include "client/core/delivery/inbox.h"
#include "client/core/delivery/reminders.h"
#include "client/core/devices.h"
#include "client/core/editing.h"
#include "client/core/files/files.h"
#include "client/core/groups.h"
#include "client/core/groups/member_resolver.h"
#include "client/core/housekeeping.h"
#include "client/core/integrity.h"
#include "client/core/keychain.h"
#include "client/core/mending/rebuild.h"
#include "client/core/persona.h"
#include "client/core/search/search.h"
#include "client/core/sync/recovery.h"
#include "client/core/typing.h"

namespace sotto::core {

/// Each member uses only those above it.
struct Client::Parts {
    Parts(const Environment& environment, std::shared_ptr<store::ProfileFolder> lockedFolder,
          std::unique_ptr<store::Profile> openProfile, Account loadedAccount)
        : folder(std::move(lockedFolder)), profile(std::move(openProfile)), account(std::move(loadedAccount)),
          context{environment, *profile, account, folder->path()} {
        const auto setCaughtUp = [this](bool caughtUp) {
            housekeeping.setCaughtUp(caughtUp);
            reminders.setCaughtUp(caughtUp);
        };
        QObject::connect(&inbox, &Inbox::caughtUp, &inbox, [setCaughtUp] { setCaughtUp(true); });
        QObject::connect(&session, &Session::wentOffline, &inbox, [setCaughtUp] { setCaughtUp(false); });
    }

    std::shared_ptr<store::ProfileFolder> folder;
    std::unique_ptr<store::Profile> profile;
    Account account;
    Context context;

    Changes changes{profile->database()};
    Housekeeping housekeeping{context};
    Timeline timeline{context, changes};
    Expiry expiry{context, timeline, changes};
    Channels channels{context};
    Outbox outbox{context, channels, timeline};
    KeyPinning pinning{context, outbox, timeline, changes};
    Cards cards{context, outbox, changes};
    Composer composer{context, timeline, outbox, cards};
    Admission admission{context, composer, timeline, cards, changes};
    Amendments amendments{context, timeline, changes};
    Receipts receipts{context, outbox, timeline, cards, changes};
    Repair repair{context, channels, outbox, timeline};
    Reminders reminders{context, outbox};
    GroupSync groupSync{context, outbox, timeline, changes};
    Standby standby{context, outbox};
    CatchUp catchUp{context, outbox, timeline, admission, groupSync, standby, changes};
    DeviceNames deviceNames{context, outbox, changes};
    SiblingSource siblings{context, outbox, cards, groupSync, deviceNames};
    SiblingCopies copies{context, timeline, amendments};
    Gaps gaps{context, timeline, receipts, groupSync, siblings};

    Contacts contacts{context, composer, pinning, timeline, changes};
    Conversations conversations{context, composer, receipts, changes};
    Editing editing{context, composer, amendments};
    Groups groups{context, groupSync, outbox};
    Persona persona{context, cards, outbox};
    CallSignals callSignals{context, composer, timeline, changes};
    Backups backups{context, conversations};
    Search search{context};
    Keychain keychain{context};
    Dispatcher dispatcher{context,
                          {outbox, timeline, admission, amendments, receipts, repair, gaps, cards, pinning,
                           groupSync, callSignals, catchUp, standby, siblings, copies, deviceNames}};

    Session session{context};
    Integrity integrity{context, changes, session};
    PrekeyPublisher prekeys{context, session};
    Directory directory{session, pinning};
    MemberResolver resolver{context, session, directory, changes};
    Recovery recovery{context, session, pinning, {repair, catchUp, standby, siblings}};
    StepCounter steps{context, session, [this] { recovery.afterPutBack(); }};
    Courier courier{context, session, directory, channels, outbox, steps, changes};
    Inbox inbox{context,
                session,
                directory,
                changes,
                {channels, dispatcher, receipts, repair, prekeys, catchUp, steps}};
    Typing typing{context, session, channels, composer, cards};
    Devices devices{context, session, directory, pinning, inbox, deviceNames, changes};
    Files files{context, session, composer, conversations, changes};
};

template <typename Credential>
Result<std::unique_ptr<Client>> Client::openWith(const Environment& environment,
                                                 std::shared_ptr<store::ProfileFolder> folder,
                                                 const Credential& credential) {
    auto profile = store::Profile::open(environment.crypto, folder->profileFile(), credential,
                                        profileRebuild(environment));
    if (!profile)
        return profile.error();
    auto account = (*profile)->read([&]() -> Result<Account> { return Account::load(**profile); });
    if (!account)
        return account.error();
    auto parts =
        std::make_unique<Parts>(environment, std::move(folder), std::move(*profile), std::move(*account));
    if (const auto swept = parts->expiry.sweep(); !swept)
        return swept.error();
    return std::unique_ptr<Client>(new Client(std::move(parts)));
}

Result<std::unique_ptr<Client>> Client::open(const Environment& environment,
                                             std::shared_ptr<store::ProfileFolder> folder,
                                             const SecretBytes& passphrase) {
    return openWith(environment, std::move(folder), passphrase);
}

Result<std::unique_ptr<Client>> Client::open(const Environment& environment,
                                             std::shared_ptr<store::ProfileFolder> folder,
                                             const store::ProfileKey& key) {
    return openWith(environment, std::move(folder), key);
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

Search& Client::search() {
    return m_parts->search;
}

Editing& Client::editing() {
    return m_parts->editing;
}

Groups& Client::groups() {
    return m_parts->groups;
}

Files& Client::files() {
    return m_parts->files;
}

Typing& Client::typing() {
    return m_parts->typing;
}

CallSignals& Client::callSignals() {
    return m_parts->callSignals;
}

Persona& Client::persona() {
    return m_parts->persona;
}

Devices& Client::devices() {
    return m_parts->devices;
}

Backups& Client::backups() {
    return m_parts->backups;
}

Integrity& Client::integrity() {
    return m_parts->integrity;
}

Keychain& Client::keychain() {
    return m_parts->keychain;
}

Courier& Client::courier() {
    return m_parts->courier;
}

Inbox& Client::inbox() {
    return m_parts->inbox;
}

} // namespace sotto::core
