#include "client/core/mending/rebuild.h"

#include "client/core/chat/entries.h"
#include "client/core/chat/expiry.h"
#include "client/core/conversations.h"
#include "client/core/delivery/prekey_ring.h"
#include "client/core/files/file_settings.h"
#include "client/core/groups/group_view.h"
#include "client/core/sync/catch_up.h"
#include "client/store/mending/leftovers.h"
#include "client/store/outdated_store.h"
#include "common/protocol/limits.h"

namespace sotto::core {
namespace {

using store::Origin;
using store::Standing;
using store::StoredMessage;

class Rebuilder {
public:
    Rebuilder(const Context& context, store::Findings& findings)
        : m_context(context), m_profile(context.profile), m_leftovers(m_profile.settings()),
          m_findings(findings) {}

    void run() {
        rebuildSelf();
        for (const qint64 id : m_leftovers.lostConversations())
            rebuildConversation(id);
        for (const store::Conversation& conversation : m_profile.conversations().all()) {
            if (isGroupId(conversation.name))
                rebuildGroup(conversation);
            else if (!m_profile.peers().find(conversation.name, Standing::Pinned))
                rebuildPartner(conversation);
        }
        rebuildHolds();
        rebuildTimers();
        rebuildSignedPrekey();
        if (m_findings.count() == 0)
            return;
        // The record of a message's file is made anew from the message.
        FileSettings::change(m_context, [](FileSettings& settings) { settings.indexedRow = 0; });
        CatchUp::askAtNextLogin(m_context);
    }

private:
    /// Oldest first.
    void forEachRow(qint64 conversation, const std::function<void(const StoredMessage&)>& visit) {
        m_profile.messages().scan({.conversation = conversation, .ascending = true},
                                  [&](const store::MessageGlimpse& row) {
                                      visit(m_profile.messages().get(row.row));
                                      return true;
                                  });
    }

    /// The server has its device list, and gives it at the next login.
    void rebuildSelf() {
        const Account& account = m_context.account;
        if (m_profile.peers().find(account.address.account))
            return;
        store::Peer self{
            .account = account.address.account, .name = account.name, .standing = Standing::Self};
        m_profile.peers().save(self);
        m_findings.note(u"peers"_s);
    }

    void rebuildConversation(qint64 id) {
        store::Conversation conversation{.id = id};
        const auto nameAfter = [&](ByteView stored) {
            const e2ee::GroupChange change = decodeChange(m_context, stored);
            conversation.name = (change.parents.empty() ? change.id : change.group).toHex();
        };
        for (const SecretBytes& stored : m_profile.groups().changes(id))
            nameAfter(stored.view());
        forEachRow(id, [&](const StoredMessage& row) {
            if (row.origin == Origin::GroupNotice)
                nameAfter(row.json);
            else if (conversation.name.isEmpty() && row.origin == Origin::Received)
                conversation.name = row.authorName;
            if (const Entry entry = toEntry(m_context, row, {}); entry.kind == EntryKind::TimerSet) {
                conversation.timer = entry.lifetime;
                conversation.timerSetAt = row.lamport;
            }
        });
        if (conversation.name.isEmpty() || m_profile.conversations().find(conversation.name))
            conversation.name = u"unknown %1"_s.arg(id);
        m_profile.conversations().restore(conversation);
        m_findings.note(u"conversations"_s);
    }

    /// Nothing can be written to a new key until it is trusted, so the last one that the user answered was.
    /// Whether they have been blocked since is not known: the user is asked to accept them again.
    void rebuildPartner(const store::Conversation& conversation) {
        std::optional<protocol::AccountId> trusted;
        std::optional<protocol::AccountId> lastAuthor;
        forEachRow(conversation.id, [&](const StoredMessage& row) {
            if (row.origin == Origin::Received)
                lastAuthor = row.author;
            if (row.origin == Origin::Sent || !trusted)
                trusted = lastAuthor;
        });
        if (!trusted || m_profile.peers().find(*trusted))
            return;
        store::Peer peer{
            .account = *trusted, .name = conversation.name, .relation = store::Relation::Pending};
        m_profile.peers().save(peer);
        m_findings.note(u"peers"_s);
    }

    /// Adds those whose parents are there, in whatever order they come.
    static void addAll(e2ee::GroupLog& log, std::vector<e2ee::GroupChange> changes) {
        while (std::erase_if(changes, [&](const e2ee::GroupChange& change) {
                   return static_cast<bool>(log.add(change));
               }) > 0) {
        }
    }

    /// Most changes are also in the rows that announce them.
    e2ee::GroupLog rebuildLog(qint64 conversation, const std::optional<GroupView>& view) {
        store::GroupStore groups = m_profile.groups();
        std::vector<e2ee::GroupChange> changes;
        e2ee::GroupLog log;
        bool isWhole = true;
        for (const SecretBytes& stored : groups.changes(conversation)) {
            const e2ee::GroupChange& change = changes.emplace_back(decodeChange(m_context, stored.view()));
            isWhole = log.add(change) && groups.hasChange(conversation, change.id) && isWhole;
        }
        const auto hasHeads = [&] {
            return view &&
                   std::ranges::all_of(view->heads, [&](const auto& head) { return log.contains(head); });
        };
        if (isWhole && hasHeads())
            return log;

        const std::size_t stored = changes.size();
        forEachRow(conversation, [&](const StoredMessage& row) {
            if (row.origin == Origin::GroupNotice)
                changes.push_back(decodeChange(m_context, row.json));
        });
        addAll(log, std::move(changes));
        store::OutdatedStore outdated(m_profile.database());
        if (isWhole && log.changes().size() == stored && outdated.since(conversation))
            return log;
        m_leftovers.removeGroupChanges(conversation);
        for (const e2ee::GroupChange& change : log.changes())
            groups.addChange(conversation, change.id, encodeChange(change));
        if (!hasHeads())
            outdated.add(conversation, m_profile.conversations().lamportOf(conversation));
        m_findings.note(u"groups"_s);
        return log;
    }

    void rebuildGroup(const store::Conversation& conversation) {
        const e2ee::GroupId id = store::soundValue(e2ee::GroupId::fromHex(conversation.name));
        auto view = GroupView::find(m_context, id);
        const e2ee::GroupLog log = rebuildLog(conversation.id, view);
        if (!view) {
            view = viewOf({id, conversation.id}, log);
            view->save(m_context);
        }
        for (const GroupView::Seat& seat : view->seats) {
            if (m_profile.peers().find(seat.person.account))
                continue;
            store::Peer stranger{.account = seat.person.account,
                                 .name = placeholderName(seat.person.account),
                                 .standing = Standing::Unresolved};
            m_profile.peers().save(stranger);
            m_findings.note(u"peers"_s);
        }
    }

    GroupView viewOf(GroupView view, const e2ee::GroupLog& log) {
        view.heads = log.heads();
        if (!log.changes().empty())
            view.title = log.changes()[log.state().titledBy].title;
        for (const e2ee::GroupState::Member& member : log.state().members)
            view.seats.push_back({member.person, member.adminBy.has_value()});
        // Messages show only after an invitation has been accepted.
        bool hasJoined = false;
        forEachRow(view.conversation, [&](const StoredMessage& row) {
            hasJoined = hasJoined || row.origin == Origin::Received ||
                        row.author == m_context.account.address.account;
        });
        view.membership = view.seatOf(m_context.account.address.account) == nullptr ? Membership::Out
                          : hasJoined                                               ? Membership::Member
                                                                                    : Membership::Invited;
        return view;
    }

    /// A rebuilt peer has a new id, and nothing waits for the user to accept themselves.
    void rebuildHolds() {
        const std::vector<store::Peer> peers = m_profile.peers().all();
        for (const qint64 row : m_profile.messages().heldRows()) {
            const StoredMessage message = m_profile.messages().get(row);
            const auto holder = std::ranges::find(peers, message.heldFor, &store::Peer::id);
            const auto author = std::ranges::find(peers, message.author, &store::Peer::account);
            const bool isOwn = holder != peers.end() && holder->standing == Standing::Self;
            if (isOwn || (message.heldFor > 0 && holder == peers.end() && author != peers.end())) {
                m_leftovers.holdFor(row, isOwn ? 0 : author->id);
                m_findings.note(u"messages"_s);
            }
        }
    }

    void rebuildTimers() {
        for (const qint64 row : m_leftovers.timedRows()) {
            const StoredMessage message = m_profile.messages().get(row);
            const std::chrono::seconds lifetime = trueLifetime(message);
            const WallTime latest = lifetime > 0s ? m_context.clock.now() + lifetime : WallTime::zero();
            const bool isStarted = message.expiresAt > WallTime::zero();
            const bool shouldRun =
                !message.unread && message.heldFor == 0 && message.progress != store::Progress::Sending;
            if (lifetime != message.lifetime) {
                m_profile.messages().setLifetime(row, lifetime, isStarted ? latest : WallTime::zero());
                m_findings.note(u"messages"_s);
            } else if (isStarted ? message.expiresAt > latest : shouldRun) {
                m_profile.messages().setLifetime(row, lifetime, latest);
            }
        }
    }

    /// The next login sees that the server has another, and publishes this one.
    void rebuildSignedPrekey() {
        if (m_leftovers.hasSignedPrekey())
            return;
        PrekeyRing(m_context).addSigned(*m_context.crypto.generateRsa(protocol::RsaBits));
        m_findings.note(u"prekeys"_s);
    }

    const Context& m_context;
    store::Profile& m_profile;
    store::Leftovers m_leftovers;
    store::Findings& m_findings;
};

} // namespace

store::Profile::Rebuild profileRebuild(const Environment& environment) {
    return [environment](store::Profile& profile, store::Findings& findings) {
        Account account = Account::load(profile);
        const Context context{environment, profile, account, {}};
        Rebuilder(context, findings).run();
    };
}

} // namespace sotto::core
