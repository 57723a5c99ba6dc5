#include "profiling/archive/large_profile.h"

#include "client/core/api/client.h"
#include "client/core/api/groups.h"
#include "client/core/api/search.h"
#include "client/core/model/prekey_ring.h"
#include "client/core/timeline/group_view.h"
#include "client/e2ee/message.h"
#include "common/crypto/certificates.h"
#include "common/protocol/limits.h"
#include "profiling/archive/prose.h"
#include "profiling/harness/timing.h"

#include <cmath>

namespace sotto::bench {
namespace {

using ArchiveTx = store::Transaction<store::AmendmentStore, store::ConversationStore, store::MessageStore,
                                     store::PeerWriter, store::PeerStore>;

constexpr int ChatsPerGroup = 10;
constexpr int PeoplePerGroup = 8;
constexpr auto TimeBetweenMessages = 3min;
constexpr qint64 UnreadMessages = 100;

QString colleagueName(int number) {
    static constexpr std::array Names{"ben"_L1,   "cleo"_L1, "dev"_L1,  "eva"_L1, "femi"_L1,
                                      "greta"_L1, "hugo"_L1, "ines"_L1, "jun"_L1, "kofi"_L1};
    return Names.at(number % Names.size()) + QString::number(number / Names.size() + 1);
}

void createArchiveAccount(const core::Environment& environment, const store::ProfileFolder& folder,
                          const SecretBytes& passphrase) {
    const crypto::Provider& crypto = environment.crypto;
    const auto key = crypto.generateRsa(protocol::RsaBits);
    const auto authority = crypto::CertificateAuthority::create();
    core::Account account{.name = u"ana"_s,
                          .server = {u"127.0.0.1"_s, 1},
                          .authority = authority.certificate(),
                          .certificate = valueOf(authority.issueClient(key->publicDer())),
                          .identityKey = key->privateDer()};
    protocol::DeviceList devices;
    devices.devices = {account.adoptKeys(crypto, *key)};
    devices.devices.front().id = devices.primary;
    devices.sign(*key);
    account.address = {devices.account(crypto), devices.primary};

    const auto profile = valueOf(store::Profile::create(crypto, folder.profileFile(), passphrase));
    valueOf(profile->write([&](ArchiveTx tx) -> Result<> {
        store::Peer self{0, account.address.account, account.name, devices, store::Standing::Self};
        tx.peerWriter().save(self);
        account.save(tx);
        const core::Context context{environment, *profile, account, folder.path()};
        core::PrekeyRing(context).addSigned(tx, *key);
        return {};
    }));
}

void addArchiveColleagues(const crypto::Provider& crypto, const store::ProfileFolder& folder,
                          const SecretBytes& passphrase, int colleagues) {
    valueOf(valueOf(store::Profile::open(crypto, folder.profileFile(), passphrase))
                ->write([&](ArchiveTx tx) -> Result<> {
                    for (int number = 0; number < colleagues; ++number) {
                        store::Peer peer{.account = crypto.randomId<protocol::AccountId>(),
                                         .name = colleagueName(number),
                                         .relation = store::Relation::Accepted};
                        tx.peerWriter().save(peer);
                    }
                    return {};
                }));
}

QStringList createArchiveGroups(core::Client& client, int groups, int colleagues) {
    QStringList ids;
    for (int group = 0; group < groups; ++group) {
        QStringList names;
        for (int seat = 0; seat < PeoplePerGroup; ++seat)
            names.append(colleagueName((group * 3 + seat) % colleagues));
        ids.append(valueOf(client.groups().create(u"Desk %1"_s.arg(group + 1), names)).id);
    }
    return ids;
}

/// Fills the chats with messages. All of it runs inside one transaction.
class HistoryWriter {
public:
    HistoryWriter(ArchiveTx tx, const core::Context& context, const LargeProfileSize& size)
        : m_context(context), m_tx(tx), m_size(size) {}

    void addChat(const QString& name) {
        ChatState chat{m_tx.conversations().findOrAdd(name).id};
        chat.lamport = m_tx.conversations().lamportOf(chat.id);
        if (const auto group = core::GroupView::named(m_tx, name)) {
            chat.group = group->reference();
            for (const core::GroupView::Seat& seat : group->seats)
                chat.people.push_back(seat.person);
        } else {
            chat.people = {{m_context.account.address.account, m_context.account.name},
                           {valueOf(m_tx.peers().newest(name)).account, name}};
        }
        m_chats.push_back(std::move(chat));
    }

    void write() {
        const auto chats = static_cast<double>(m_chats.size());
        for (qint64 number = 0; number < m_size.messages; ++number) {
            // Each chat gets one. Then the first of 200 gets a sixth of all, and the last a six-hundredth.
            const auto skewed = static_cast<qint64>(chats * std::pow(m_random.generateDouble(), 3));
            addMessage(m_chats.at(number < std::ssize(m_chats) ? number : skewed), number);
        }
        for (const ChatState& chat : m_chats)
            m_tx.conversations().advance(chat.id, chat.lamport, chat.lastRow);
    }

private:
    struct ChatState {
        qint64 id = 0;
        qint64 lamport = 0;
        qint64 lastRow = 0;
        std::vector<e2ee::GroupPerson> people;
        std::optional<e2ee::GroupRef> group;
        std::optional<e2ee::MessageRef> last;
    };

    bool chance(int percent) { return m_random.bounded(100) < percent; }

    const e2ee::GroupPerson& anyoneIn(const ChatState& chat) {
        return chat.people.at(m_random.bounded(static_cast<int>(chat.people.size())));
    }

    e2ee::MessageBody bodyFor(const ChatState& chat, qint64 number) {
        if (number % m_size.occasionalInterval() == 0)
            return e2ee::TextBody{u"%1 %2 %3"_s.arg(m_prose.message(), OccasionalWord,
                                                    number == 0 ? OldestWord : QStringView(u"office"))};
        if (chance(2))
            return e2ee::FileBody{m_context.crypto.randomId<e2ee::FileId>(),
                                  QByteArray(32, 'k'),
                                  m_random.bounded(1, 5'000'000),
                                  {},
                                  m_prose.fileName()};
        return e2ee::TextBody{m_prose.message(), chance(8) ? chat.last : std::nullopt};
    }

    void addMessage(ChatState& chat, qint64 number) {
        const e2ee::GroupPerson& author = anyoneIn(chat);
        const bool own = author.account == m_context.account.address.account;
        const e2ee::Message message{m_context.crypto.randomId<e2ee::MessageId>(), ++chat.lamport,
                                    m_end - TimeBetweenMessages * (m_size.messages - number),
                                    bodyFor(chat, number), chat.group};
        const bool reacted = chance(5);
        const bool edited = chance(1) && number % m_size.occasionalInterval() != 0 &&
                            std::holds_alternative<e2ee::TextBody>(message.body);
        store::StoredMessage row{.conversation = chat.id,
                                 .lamport = message.lamport,
                                 .progress = own ? store::Progress::Read : store::Progress::Sent,
                                 .unread = !own && m_size.messages - number <= UnreadMessages,
                                 .amended = reacted || edited,
                                 .origin = own ? store::Origin::Sent : store::Origin::Received,
                                 .author = author.account,
                                 .id = message.id.toByteArray(),
                                 .authorName = author.name,
                                 .storedAt = message.time,
                                 .json = message.toJson()};
        m_tx.messages().add(row, false);
        if (reacted)
            amend(row, store::AmendmentKind::Reaction, anyoneIn(chat), m_prose.emoji());
        if (edited)
            amend(row, store::AmendmentKind::Edit, author, m_prose.message());
        chat.lastRow = row.row;
        chat.last = {author.account, message.id};
    }

    void amend(const store::StoredMessage& row, store::AmendmentKind kind, const e2ee::GroupPerson& actor,
               const QString& value) {
        m_tx.amendments().save({0, row.conversation, row.author, row.id, kind, actor.account, actor.name, 1,
                                m_context.crypto.randomId<e2ee::MessageId>().toByteArray(), value},
                               m_context.today());
    }

    const core::Context& m_context;
    ArchiveTx m_tx;
    LargeProfileSize m_size;
    WallTime m_end = m_context.clock.now();
    QRandomGenerator m_random{1};
    Prose m_prose{m_random};
    std::vector<ChatState> m_chats;
};

} // namespace

void buildLargeProfile(const crypto::Provider& provider, const QString& folder, const SecretBytes& passphrase,
                       const LargeProfileSize& size) {
    const SystemClock clock;
    const core::Environment environment{provider, clock};
    const auto lock = valueOf(store::ProfileFolder::lock(folder));
    const int groups = size.chats / ChatsPerGroup;
    const int colleagues = size.chats - groups;
    if (!lock->hasProfile())
        createArchiveAccount(environment, *lock, passphrase);
    addArchiveColleagues(provider, *lock, passphrase, colleagues);
    const QStringList groupIds =
        createArchiveGroups(*valueOf(core::Client::open(environment, lock, passphrase)), groups, colleagues);

    const auto profile = valueOf(store::Profile::open(provider, lock->profileFile(), passphrase));
    // These last for this connection alone, and only shorten the wait: the file comes out the same.
    for (const QString& setting : {u"cache_size = -65536"_s, u"journal_mode = OFF"_s})
        valueOf(profile->tune(setting));
    valueOf(profile->write([&](ArchiveTx tx) -> Result<> {
        core::Account account = core::Account::load(tx);
        const core::Context context{environment, *profile, account, folder};
        HistoryWriter history(tx, context, size);
        for (int number = 0; number < colleagues; ++number) {
            history.addChat(colleagueName(number));
            if (number < groups)
                history.addChat(groupIds[number]);
        }
        history.write();
        return {};
    }));
    valueOf(profile->tune(u"journal_mode = WAL"_s));
}

double buildIndex(const crypto::Provider& provider, const QString& folder, const SecretBytes& passphrase) {
    const SystemClock clock;
    const auto client = valueOf(
        core::Client::open({provider, clock}, valueOf(store::ProfileFolder::lock(folder)), passphrase));
    return secondsFor([&client] {
        while (valueOf(client->search().extendIndex()) < 100) {
        }
    });
}

} // namespace sotto::bench
