#include "client/core/api/client.h"

#include "client/core/api/account_recovery.h"
#include "client/core/api/backups.h"
#include "client/core/api/call_signals.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/devices.h"
#include "client/core/api/directory.h"
#include "client/core/api/editing.h"
#include "client/core/api/files.h"
#include "client/core/api/groups.h"
#include "client/core/api/integrity.h"
#include "client/core/api/keychain.h"
#include "client/core/api/persona.h"
#include "client/core/api/rooms.h"
#include "client/core/api/search.h"
#include "client/core/api/slack_import.h"
#include "client/core/api/team.h"
#include "client/core/api/typing.h"
#include "client/core/chat/member_resolver.h"
#include "client/core/enrol/daily_backups.h"
#include "client/core/inbound/group_upkeep.h"
#include "client/core/mending/rebuild.h"
#include "client/core/outbound/housekeeping.h"
#include "client/core/outbound/reminders.h"
#include "client/core/rooms/room_sync.h"
#include "client/core/sync/recovery.h"
#include "client/core/sync/team_duties.h"
#include "client/core/timeline/expiry.h"

namespace sotto::core {

/// Each member uses only those above it.
struct Client::Parts {
    Parts(const Environment& environment, std::shared_ptr<store::ProfileFolder> lockedFolder,
          std::unique_ptr<store::Profile> openProfile, Account loadedAccount)
        : folder(std::move(lockedFolder)), profile(std::move(openProfile)), account(std::move(loadedAccount)),
          context{environment, *profile, account, folder->path()} {
        session.onLogin([this](store::Transaction<> tx, const protocol::LoginReply&) {
            dispatcher.dispatchFormerlyUnknown(tx);
        });
        const auto setMailbox = [this](Housekeeping::Mailbox mailbox) {
            return [this, mailbox] {
                housekeeping.setMailbox(mailbox);
                reminders.setCaughtUp(mailbox == Housekeeping::Mailbox::Emptied);
            };
        };
        QObject::connect(&session, &Session::wentOnline, &inbox, setMailbox(Housekeeping::Mailbox::Unread));
        QObject::connect(&inbox, &Inbox::caughtUp, &roomSync, &RoomSync::noteMailboxRead);
        QObject::connect(&inbox, &Inbox::caughtUp, &inbox, setMailbox(Housekeeping::Mailbox::Emptied));
        QObject::connect(&session, &Session::wentOffline, &inbox,
                         setMailbox(Housekeeping::Mailbox::OutOfReach));
    }

    /// A member of a room may be known here by no device, and the answer goes to theirs.
    void noteCallInRoom(store::Transaction<> tx, const CallSignal& signal) {
        tx.afterCommit([this, signal] {
            keys.lookUp(signal.from.account, [this, signal](const Result<Contact>& /*found*/) {
                Q_EMIT callSignals.received(signal);
            });
        });
    }

    std::shared_ptr<store::ProfileFolder> folder;
    std::unique_ptr<store::Profile> profile;
    Account account;
    Context context;

    Changes changes;

    Timeline timeline{context, changes};
    Expiry expiry{context, timeline, changes};
    Channels channels{context};
    Housekeeping housekeeping{context, channels};
    Outbox outbox{context, channels, timeline};
    KeyPinning pinning{context, outbox, timeline, changes};
    PersonaExchange personas{context, outbox, changes};
    TeamCache teamCache{context.crypto};
    RoomLogs roomLogs{context, teamCache};
    RoomDrafts roomDrafts{context};
    Composer composer{context, timeline, outbox, personas, roomDrafts};
    ChatSettings chatSettings{context, outbox, timeline, changes};
    Forgetting forgetting{context, outbox, timeline, changes};
    Admission admission{context, composer, timeline, personas, changes};
    Amendments amendments{context, timeline, changes};
    GroupLogs groupLogs{context};
    Receipts receipts{context, outbox, timeline, personas, groupLogs, changes};
    Repair repair{context, channels, outbox, timeline};
    Reminders reminders{context, outbox};
    GroupSeating seating{context, groupLogs, outbox, timeline, changes};
    Handovers handovers;
    GroupBriefing briefing{context, groupLogs, outbox};
    GroupSync groupSync{context, groupLogs, seating, briefing, handovers, outbox, timeline};
    Standby standby{context, outbox};
    CatchUp catchUp{context, outbox, timeline, admission, briefing, standby, changes};
    DeviceNames deviceNames{context, outbox, changes};
    SiblingSource siblings{context, outbox, personas, briefing, deviceNames};
    SiblingCopies copies{context, timeline, amendments};
    Gaps gaps{context, timeline, receipts, groupSync, siblings};

    Contacts contacts{context, composer, pinning, timeline, changes};
    Conversations conversations{context, composer, receipts, chatSettings, changes};
    Persona persona{context, personas, outbox};
    CallSignals callSignals{context, composer, timeline, roomLogs, changes};
    RoomRows roomRows{context, roomLogs, timeline, amendments, std::bind_front(&Parts::noteCallInRoom, this)};
    RoomKeyExchange roomKeys{context, roomLogs, roomRows, roomDrafts, outbox};
    RoomReader roomReader{context, roomLogs, roomRows, roomKeys, changes};
    RoomWriter roomWriter{context, roomLogs, timeline};
    Backups backups{context, conversations};
    Search search{context, changes};
    Keychain keychain{context};
    Dispatcher dispatcher{
        context, {outbox,      timeline,     admission,  amendments,
                  receipts,    repair,       gaps,       personas,
                  pinning,     groupSync,    briefing,   std::bind_front(&CallSignals::note, &callSignals),
                  catchUp,     standby,      siblings,   copies,
                  deviceNames, chatSettings, forgetting, roomLogs,
                  roomKeys}};

    Session session{context};
    Colleagues colleagues{context, pinning, admission, outbox, changes};
    DirectoryLog log{context, session, pinning, changes};
    TeamSync teamSync{context, teamCache, session, log, colleagues, changes};
    TeamDuties duties{context, session, teamSync, changes};
    RoomSync roomSync{context,
                      {session, teamSync, roomLogs, roomDrafts, roomReader, roomWriter, roomKeys,
                       std::bind_front(&Dispatcher::dispatchParked, &dispatcher)},
                      changes};
    Rooms rooms{context, roomLogs, roomDrafts, roomReader, roomSync, changes};
    SlackImport slackImport{context, rooms, composer};
    Editing editing{context, composer, amendments, forgetting, rooms};
    Groups groups{context, groupSync, composer,
                  outbox,  rooms,     std::bind_front(&Dispatcher::join, &dispatcher)};
    Team team{context, teamSync, contacts, rooms, roomKeys};
    Integrity integrity{context, changes, session};
    PrekeyPublisher prekeys{context, session};
    KeyLookup keys{session, log, pinning};
    Directory directory{session, keys};
    MemberResolver resolver{context, session, keys, changes};
    Recovery recovery{context, session, pinning, {repair, catchUp, standby, siblings, teamSync}, changes};
    StepCounter steps{session, [this](store::Transaction<> tx) { recovery.afterPutBack(tx); }};
    Courier courier{context, session, log, keys, channels, outbox, steps, changes};
    RemovedSenders removedSenders{context, session, teamSync, colleagues, timeline};
    Inbox inbox{context, session,
                keys,    removedSenders,
                changes, {channels, dispatcher, receipts, repair, prekeys, catchUp, steps, log, outbox}};
    GroupUpkeep upkeep{
        context, {session, courier, inbox, dispatcher, groupSync, groupLogs, handovers}, changes};
    DailyBackups dailyBackups{context, session, inbox, changes};
    AccountRecovery accountRecovery{context, session, keys, pinning, dailyBackups, changes};
    Connectivity connectivity{context,
                              {session, log, courier, upkeep, teamSync, duties, dailyBackups, roomSync}};
    Typing typing{context, session, channels, composer, personas};
    Devices devices{context, session, keys, pinning, inbox, deviceNames, changes};
    Files files{context, session, composer, changes};
};

template <typename Credential>
Result<std::unique_ptr<Client>> Client::openWith(const Environment& environment,
                                                 std::shared_ptr<store::ProfileFolder> folder,
                                                 const Credential& credential) {
    auto profile = store::Profile::open(environment.crypto, folder->profileFile(), credential,
                                        profileRebuild(environment));
    if (!profile)
        return profile.error();
    auto account = (*profile)->read([&](Tx tx) -> Result<Account> { return Account::load(tx); });
    if (!account)
        return account.error();
    auto parts =
        std::make_unique<Parts>(environment, std::move(folder), std::move(*profile), std::move(*account));
    if (const auto swept = parts->expiry.sweep(); !swept)
        return swept.error();
    const auto applied = parts->profile->write([&](Tx tx) -> Result<> {
        parts->seating.applyAfterUpgrade(tx);
        return {};
    });
    if (!applied && !applied.is(ErrorCode::DiskFull))
        return applied.error();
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

Rooms& Client::rooms() {
    return m_parts->rooms;
}

SlackImport& Client::slackImport() {
    return m_parts->slackImport;
}

Team& Client::team() {
    return m_parts->team;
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

AccountRecovery& Client::recovery() {
    return m_parts->accountRecovery;
}

Integrity& Client::integrity() {
    return m_parts->integrity;
}

Keychain& Client::keychain() {
    return m_parts->keychain;
}

Connectivity& Client::connectivity() {
    return m_parts->connectivity;
}

} // namespace sotto::core
