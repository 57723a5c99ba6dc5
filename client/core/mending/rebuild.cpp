#include "client/core/mending/rebuild.h"

#include "client/core/model/peers.h"
#include "client/core/model/prekey_ring.h"
#include "client/core/sync/catch_up.h"
#include "client/core/timeline/entries.h"
#include "client/core/timeline/expiry.h"
#include "client/core/timeline/group_view.h"
#include "client/core/transfer/file_settings.h"
#include "client/e2ee/group_excerpts.h"
#include "client/store/mending/leftovers.h"
#include "common/protocol/limits.h"

namespace sotto::core {
namespace {

using store::Origin;
using store::Standing;
using store::StoredMessage;

class Rebuilder {
public:
    using Tx = store::Transaction<store::ConversationStore, store::GroupStore, store::MessageStore,
                                  store::OutdatedStore, store::PeerStore, store::SettingStore>;

    Rebuilder(Tx tx, const Context& context, store::Findings& findings)
        : m_context(context), m_leftovers(tx.settings()), m_findings(findings) {}

    void run(Tx tx) {
        rebuildSelf(tx);
        for (const qint64 id : m_leftovers.lostConversations())
            rebuildConversation(tx, id);
        for (const store::Conversation& conversation : tx.conversations().all()) {
            if (isGroupId(conversation.name))
                rebuildGroup(tx, conversation);
            else if (!tx.peers().find(conversation.name, Standing::Pinned))
                rebuildPartner(tx, conversation);
        }
        rebuildHolds(tx);
        rebuildTimers(tx);
        rebuildSignedPrekey(tx);
        if (m_findings.count() == 0)
            return;
        // The record of a message's file is made anew from the message.
        FileSettings::change(tx, [](FileSettings& settings) { settings.indexedRow = 0; });
        CatchUp::askAtNextLogin(tx);
    }

private:
    /// Oldest first.
    void forEachRow(Tx tx, qint64 conversation, const std::function<void(const StoredMessage&)>& visit) {
        tx.messages().walk({.conversation = conversation, .ascending = true},
                           [&](qint64 row, qint64 /*lamport*/) {
                               visit(tx.messages().get(row));
                               return true;
                           });
    }

    /// The server has its device list, and gives it at the next login.
    void rebuildSelf(Tx tx) {
        const Account& account = m_context.account;
        if (tx.peers().find(account.address.account))
            return;
        peers::self(tx, m_context);
        m_findings.note(u"peers"_s);
    }

    void rebuildConversation(Tx tx, qint64 id) {
        store::Conversation conversation{.id = id};
        const auto nameAfter = [&](ByteView stored) {
            const e2ee::GroupChange change = decodeChange(m_context, stored);
            conversation.name = change.groupId().toHex();
        };
        for (const SecretBytes& stored : tx.groups().changes(id))
            nameAfter(stored.view());
        forEachRow(tx, id, [&](const StoredMessage& row) {
            if (row.origin == Origin::GroupNotice)
                nameAfter(row.json);
            else if (conversation.name.isEmpty() && row.origin == Origin::Received)
                conversation.name = row.authorName;
            if (const Entry entry = toEntry(tx, m_context, row, {}); entry.kind == EntryKind::TimerSet) {
                conversation.timer = entry.lifetime;
                conversation.timerSetAt = row.lamport;
            }
        });
        if (conversation.name.isEmpty() || tx.conversations().find(conversation.name))
            conversation.name = u"unknown %1"_s.arg(id);
        tx.conversations().restore(conversation);
        m_findings.note(u"conversations"_s);
    }

    /// Nothing can be written to a new key until it is trusted, so the last one that the user answered was.
    /// Whether they have been blocked since is not known: the user is asked to accept them again.
    void rebuildPartner(Tx tx, const store::Conversation& conversation) {
        std::optional<protocol::AccountId> trusted;
        std::optional<protocol::AccountId> lastAuthor;
        forEachRow(tx, conversation.id, [&](const StoredMessage& row) {
            if (row.origin == Origin::Received)
                lastAuthor = row.author;
            if (row.origin == Origin::Sent || !trusted)
                trusted = lastAuthor;
        });
        if (!trusted || tx.peers().find(*trusted))
            return;
        peers::addLostContact(tx, *trusted, conversation.name);
        m_findings.note(u"peers"_s);
    }

    /// Stores those that build on what is there, in whatever order they come.
    void storeAll(Tx tx, qint64 conversation, e2ee::GroupLog& log, std::vector<e2ee::GroupChange> changes) {
        m_leftovers.removeGroupChanges(conversation);
        while (std::erase_if(changes, [&](const e2ee::GroupChange& change) {
                   const e2ee::GroupChange* taken = log.find(change.id) != nullptr ? log.complete(change)
                                                    : log.check(change)            ? &log.add(change)
                                                                                   : nullptr;
                   if (taken != nullptr)
                       tx.groups().addChange(conversation, taken->id, encodeChange(*taken));
                   return log.find(change.id) != nullptr;
               }) > 0) {
        }
    }

    /// Whether the stored changes come to what the view says.
    bool isWhole(Tx tx, const GroupView& view, const std::vector<e2ee::GroupChange>& changes) {
        e2ee::GroupLog log;
        for (const e2ee::GroupChange& change : changes) {
            if (!tx.groups().hasChange(view.conversation, change.id))
                return false;
            log.add(change);
        }
        const e2ee::GroupState& state = log.state();
        return state.start().epoch == view.epoch && std::ranges::is_permutation(state.heads(), view.heads) &&
               std::ranges::all_of(changesForMember(log, std::nullopt),
                                   [&](const e2ee::GroupChange* one) {
                                       return one->isCheckpoint() || one->epoch != view.epoch ||
                                              log.holdsAll(one->parents);
                                   }) &&
               log.termCount() >= view.epoch.term;
    }

    /// Most changes are also in the rows that announce them.
    void rebuildLog(Tx tx, const store::Conversation& conversation, std::optional<GroupView>& view) {
        std::vector<e2ee::GroupChange> changes;
        for (const SecretBytes& stored : tx.groups().changes(conversation.id))
            changes.push_back(decodeChange(m_context, stored.view()));
        if (view && isWhole(tx, *view, changes))
            return;

        const std::size_t stored = changes.size();
        forEachRow(tx, conversation.id, [&](const StoredMessage& row) {
            if (row.origin == Origin::GroupNotice && row.author != protocol::AccountId())
                changes.push_back(decodeChange(m_context, row.json));
        });
        e2ee::GroupLog log;
        storeAll(tx, conversation.id, log, std::move(changes));
        const bool isKnownToLack =
            tx.outdated().since(conversation.id) && tx.groups().changes(conversation.id).size() == stored;
        if (!view || !log.holdsAll(view->heads))
            tx.outdated().add(conversation.id, tx.conversations().lamportOf(conversation.id));
        if (!view || !isKnownToLack)
            m_findings.note(u"groups"_s);
        if (!view)
            view = viewOf(tx, {store::soundValue(e2ee::GroupId::fromHex(conversation.name)), conversation.id},
                          log);
        view->revision = m_context.crypto.randomId<e2ee::MessageId>();
        view->save(tx);
    }

    void rebuildGroup(Tx tx, const store::Conversation& conversation) {
        auto view = GroupView::find(tx, store::soundValue(e2ee::GroupId::fromHex(conversation.name)));
        if (!isRoomId(conversation.name))
            rebuildLog(tx, conversation, view);
        // The server has a room's log, which is read again.
        if (!view)
            return;
        for (const GroupView::Seat& seat : view->seats) {
            if (tx.peers().find(seat.person.account))
                continue;
            peers::addStranger(tx, seat.person.account, placeholderName(seat.person.account));
            m_findings.note(u"peers"_s);
        }
    }

    GroupView viewOf(Tx tx, GroupView view, e2ee::GroupLog& log) {
        view.follow(log, m_context.account.address.account);
        // Messages show only after an invitation has been accepted.
        bool hasJoined = false;
        forEachRow(tx, view.conversation, [&](const StoredMessage& row) {
            hasJoined = hasJoined || row.origin == Origin::Received ||
                        row.author == m_context.account.address.account;
        });
        view.membership = view.seatOf(m_context.account.address.account) == nullptr ? Membership::Out
                          : hasJoined                                               ? Membership::Member
                                                                                    : Membership::Invited;
        return view;
    }

    /// A rebuilt peer has a new id, and nothing waits for the user to accept themselves.
    void rebuildHolds(Tx tx) {
        const std::vector<store::Peer> peers = tx.peers().all();
        for (const qint64 row : tx.messages().heldRows()) {
            const StoredMessage message = tx.messages().get(row);
            const auto holder = std::ranges::find(peers, message.heldFor, &store::Peer::id);
            const auto author = std::ranges::find(peers, message.author, &store::Peer::account);
            const bool isOwn = holder != peers.end() && holder->standing == Standing::Self;
            if (isOwn || (message.heldFor > 0 && holder == peers.end() && author != peers.end())) {
                m_leftovers.holdFor(row, isOwn ? 0 : author->id);
                m_findings.note(u"messages"_s);
            }
        }
    }

    void rebuildTimers(Tx tx) {
        for (const qint64 row : m_leftovers.timedRows()) {
            const StoredMessage message = tx.messages().get(row);
            const std::chrono::seconds lifetime = trueLifetime(message);
            const WallTime latest = lifetime > 0s ? m_context.clock.now() + lifetime : WallTime::zero();
            const bool isStarted = message.expiresAt > WallTime::zero();
            const bool shouldRun =
                !message.unread && message.heldFor == 0 && message.progress != store::Progress::Sending;
            if (lifetime != message.lifetime) {
                tx.messages().setLifetime(row, lifetime, isStarted ? latest : WallTime::zero());
                m_findings.note(u"messages"_s);
            } else if (isStarted ? message.expiresAt > latest : shouldRun) {
                tx.messages().setLifetime(row, lifetime, latest);
            }
        }
    }

    /// The next login sees that the server has another, and publishes this one.
    void rebuildSignedPrekey(Tx tx) {
        if (m_leftovers.hasSignedPrekey())
            return;
        PrekeyRing(m_context).addSigned(tx, *m_context.crypto.generateRsa(protocol::RsaBits));
        m_findings.note(u"prekeys"_s);
    }

    const Context& m_context;
    store::Leftovers m_leftovers;
    store::Findings& m_findings;
};

} // namespace

store::Profile::Rebuild profileRebuild(const Environment& environment) {
    return [environment](store::Transaction<> tx, store::Profile& profile, store::Findings& findings) {
        Account account = Account::load(tx);
        const Context context{environment, profile, account, {}};
        Rebuilder(tx, context, findings).run(tx);
    };
}

} // namespace sotto::core
