#include "client/core/chat/group_briefing.h"

#include "client/e2ee/group_excerpts.h"

namespace sotto::core {
namespace {

using e2ee::GroupChange;
using e2ee::GroupLog;
using Item = e2ee::GroupChangesBody::Item;
using Kind = GroupChange::Kind;

/// As base64, this fits an envelope, and so does the largest change.
constexpr qsizetype ChangesPerMessageSize = qsizetype{256} * 1024;

qsizetype sizeOf(const Item& item) {
    return item.record.size() + item.title.size() + item.roster.value_or(QByteArray()).size() +
           item.claim.value_or(QByteArray()).size();
}

std::vector<store::Peer> peersOf(store::Transaction<store::PeerStore> tx,
                                 const std::vector<e2ee::GroupPerson>& people) {
    std::vector<store::Peer> peers;
    for (const e2ee::GroupPerson& person : people) {
        auto peer = tx.peers().find(person.account);
        if (peer && !peer->isDismissed() && std::ranges::count(peers, peer->id, &store::Peer::id) == 0)
            peers.push_back(std::move(*peer));
    }
    return peers;
}

std::optional<e2ee::GroupChangesBody::Timer> timerOf(store::Transaction<store::ConversationStore> tx,
                                                     const GroupView& group) {
    const store::Conversation conversation = tx.conversations().get(group.conversation);
    if (conversation.timerSetAt == 0)
        return std::nullopt;
    return e2ee::GroupChangesBody::Timer{conversation.timer, conversation.timerSetAt};
}

} // namespace

GroupBriefing::GroupBriefing(const Context& context, GroupLogs& logs, Outbox& outbox)
    : m_context(context), m_logs(logs), m_outbox(outbox) {}

void GroupBriefing::announce(Tx tx, const GroupView& group, const GroupChange& change,
                             const std::vector<e2ee::GroupPerson>& people) {
    m_outbox.send(tx, parcelsOf(tx, group, {group.id, {change.encoded}}), peersOf(tx, people));
}

void GroupBriefing::brief(Tx tx, const GroupView& group, GroupLog& log,
                          const std::vector<e2ee::GroupPerson>& people) {
    if (!people.empty())
        m_outbox.send(tx, parcelsFor(tx, group, log, people.front().account), peersOf(tx, people));
}

void GroupBriefing::followUp(Tx tx, const GroupView& before, const GroupView& group, GroupLog& log,
                             const News& news) {
    updateNewcomers(tx, before, group, log, news);
    remindAbsentOwner(tx, before, group, log);
    repeatDeparture(tx, group, log, news);
    repeatTitle(tx, before, group, log, news);
    tellOwnOutsiders(tx, before, group, log);
    askThoseBack(tx, before, log, news);
    tellThoseOut(tx, group, log, news.former);
    // What seemed to put the user out has not. The owner may have made it final all the same.
    if (!before.isOpen() && group.isOpen()) {
        const GroupChange* origin = log.origin(*log.state().roster().find(m_context.account.address.account));
        if (origin == nullptr || !news.fresh.contains(origin->id))
            doubt(tx, group, log, false);
    }
}

void GroupBriefing::tellOfDoubt(Tx tx, const Incoming& incoming, const GroupView& group, GroupLog& log,
                                const protocol::AccountId& author) {
    const bool isAbsentOwner = author == group.owner && author == incoming.author.account;
    m_outbox.answer(tx, incoming.sender(), Writer().raw(group.id).raw(author).take(),
                    isAbsentOwner
                        ? parcelsFor(tx, group, log, author)
                        : parcelsOf(tx, group, {group.id, itemsOf(log, changesForOutsider(log, author))}));
}

void GroupBriefing::tellThoseOut(Tx tx, const GroupView& group, GroupLog& log,
                                 std::vector<e2ee::GroupPerson> people) {
    std::erase_if(people, [&](const e2ee::GroupPerson& person) {
        if (group.seatOf(person.account) != nullptr)
            return true;
        const GroupChange* last = log.lastAbout(person.account);
        return last != nullptr && last->kind == Kind::Leave;
    });
    for (const store::Peer& peer : peersOf(tx, people)) {
        if (isReachable(peer))
            m_outbox.send(tx, parcelsFor(tx, group, log, peer.account), {peer});
    }
}

void GroupBriefing::doubt(Tx tx, const GroupView& group, GroupLog& log, bool prompted) {
    const QString setting = "doubted in "_L1 + QString::number(group.conversation);
    const QByteArray state = Writer().raw(group.revision).u64(m_context.today()).take();
    if (!prompted && tx.settings().get(setting).view() == state)
        return;
    tx.settings().set(setting, state);
    brief(tx, group, log, {{group.owner}});
}

void GroupBriefing::close(Tx tx, const Incoming& incoming, const GroupView& group, GroupLog& log,
                          const e2ee::Epoch& theirs) {
    m_outbox.answer(tx, incoming.sender(), Writer().raw(group.id).take(),
                    parcelsOf(tx, group,
                              {.group = group.id,
                               .changes = itemsOf(log, changesForOutsider(log, incoming.author.account)),
                               .out = true,
                               .closes = theirs}));
}

void GroupBriefing::askOwner(Tx tx, const GroupView& group) {
    if (group.seatOf(group.owner) == nullptr)
        return;
    for (const store::Peer& owner : peersOf(tx, {{group.owner}}))
        m_outbox.send(tx, owner, question(tx, group.id));
}

e2ee::GroupChanges GroupBriefing::ownChangesBeside(GroupLog& log,
                                                   const std::vector<e2ee::ChangeId>& heads) const {
    const e2ee::GroupState& state = log.state();
    e2ee::GroupChanges own;
    if (std::ranges::is_permutation(heads, state.heads()))
        return own;
    std::ranges::copy_if(state.changes(), std::back_inserter(own),
                         [this](const GroupChange* one) { return one->author == m_context.account.address; });
    const QSet<e2ee::ChangeId> seen =
        own.empty() ? QSet<e2ee::ChangeId>() : e2ee::ancestorsOf(heads, state.changes());
    std::erase_if(own, [&](const GroupChange* one) { return seen.contains(one->id); });
    return own;
}

/// Those whom the user added while someone else made these changes were not sent them. Nor were the user's
/// own changes sent to those whom these bring back, who may think that the user's addition was void.
void GroupBriefing::updateNewcomers(Tx tx, const GroupView& before, const GroupView& group, GroupLog& log,
                                    const News& news) {
    std::vector<e2ee::GroupPerson> people;
    for (const GroupChange* own : news.unseen) {
        // Those whom these very changes put out must learn of it; whoever stays out learns nothing.
        std::ranges::copy_if(own->people, std::back_inserter(people), [&](const e2ee::GroupPerson& person) {
            return own->kind == Kind::Add && before.seatOf(person.account) != nullptr;
        });
    }
    for (const e2ee::Seat& seat : log.state().roster().seats) {
        if (before.seatOf(seat.person.account) != nullptr)
            continue;
        const GroupChange* origin = log.origin(seat);
        const bool countsAgain = origin != nullptr && !news.fresh.contains(origin->id) &&
                                 origin->author.account == m_context.account.address.account;
        // Only a later checkpoint takes the owner's word back.
        const bool mayBeClosed = origin != nullptr && origin->epoch < group.epoch &&
                                 group.owner == m_context.account.address.account;
        if (countsAgain || mayBeClosed || !news.unseen.empty())
            people.push_back(seat.person);
    }
    for (const store::Peer& peer : peersOf(tx, people))
        m_outbox.send(tx, parcelsFor(tx, group, log, peer.account), {peer});
}

/// The members dropped it if they had removed the user already or had yet to hear of their addition, and a
/// clock that was ahead makes it outlast a later addition.
void GroupBriefing::repeatDeparture(Tx tx, const GroupView& group, GroupLog& log, const News& news) {
    const protocol::AccountId& self = m_context.account.address.account;
    if (group.isOpen() ||
        std::ranges::none_of(news.fresh, [&](const e2ee::ChangeId& id) { return log.find(id)->seats(self); }))
        return;
    for (const GroupChange* change : log.state().changes()) {
        if (change->kind == Kind::Leave && change->author.account == self && log.counts(*change))
            announce(tx, group, *change, group.people());
    }
}

/// While a renaming seemed void, it was passed on without its title. Its author's device may be gone by now.
void GroupBriefing::repeatTitle(Tx tx, const GroupView& before, const GroupView& group, GroupLog& log,
                                const News& news) {
    const GroupChange* setter = log.find(log.state().titledBy());
    const protocol::AccountId& self = m_context.account.address.account;
    if (group.isOpen() && group.title != before.title && setter != nullptr && setter->kind == Kind::Rename &&
        !setter->title.isEmpty() && (setter->author.account == self || group.owner == self) &&
        !news.fresh.contains(setter->id))
        announce(tx, group, *setter, group.people());
}

/// This device's addition of them has proved void. Or its removal, which seemed void and counts after all,
/// may not have left yet, and has just been dropped with their other mail.
void GroupBriefing::tellOwnOutsiders(Tx tx, const GroupView& before, const GroupView& group, GroupLog& log) {
    for (const GroupView::Seat& seat : before.seats) {
        const protocol::AccountId& account = seat.person.account;
        const GroupChange* last = group.seatOf(account) == nullptr ? log.lastAbout(account) : nullptr;
        if (last != nullptr && last->author == m_context.account.address)
            tellThoseOut(tx, group, log, {seat.person});
    }
}

/// Nothing more is sent to someone who is out, so one who left while the group was being handed to them may
/// not know that it is theirs to pass on.
void GroupBriefing::remindAbsentOwner(Tx tx, const GroupView& before, const GroupView& group, GroupLog& log) {
    const bool wasAbsent = before.owner == group.owner && before.seatOf(group.owner) == nullptr;
    if (wasAbsent || group.seatOf(group.owner) != nullptr)
        return;
    const auto next = group.successor(tx);
    if (next && next->account == m_context.account.address.account)
        brief(tx, group, log, {{group.owner}});
    // The user may be the only one whom that owner has told.
    else if (next && !group.isOpen())
        brief(tx, group, log, {*next});
}

/// What someone changed while they seemed out was dropped here.
void GroupBriefing::askThoseBack(Tx tx, const GroupView& before, GroupLog& log, const News& news) {
    std::vector<e2ee::GroupPerson> people;
    for (const e2ee::Seat& seat : log.state().roster().seats) {
        const protocol::AccountId& account = seat.person.account;
        if (seat.since > before.stamp || before.seatOf(account) != nullptr ||
            account == m_context.account.address.account)
            continue;
        if (const GroupChange* origin = log.origin(seat);
            origin == nullptr || !news.fresh.contains(origin->id))
            people.push_back(seat.person);
    }
    for (const store::Peer& peer : peersOf(tx, people))
        m_outbox.send(tx, peer, question(tx, before.id));
}

e2ee::GroupQuestionBody GroupBriefing::question(Tx tx, const e2ee::GroupId& id) {
    const auto group = GroupView::find(tx, id);
    return {id, group && group->epoch.term == 0};
}

void GroupBriefing::answer(Tx tx, const Incoming& incoming, const e2ee::GroupQuestionBody& question) {
    if (const auto group = GroupView::find(tx, question.group))
        tellChanges(tx, incoming.author, incoming.device, *group,
                    question.unowned ? std::optional(e2ee::GroupRef()) : std::nullopt);
}

void GroupBriefing::correct(Tx tx, const Incoming& message, const GroupView& group) {
    // Someone whose removal came before their addition may be the only one who can tell a restored owner.
    const bool mayTell = group.membership || group.seatOf(m_context.account.address.account) == nullptr;
    if (mayTell && message.message.group->heads != group.heads)
        tellChanges(tx, message.author, message.device, group, message.message.group);
}

void GroupBriefing::tellChanges(Tx tx, const store::Peer& to, protocol::DeviceId device,
                                const GroupView& group, const std::optional<e2ee::GroupRef>& known) {
    if (group.room)
        return;
    // What a message's heads lack is less than a question asks for, and must not take that answer's place.
    m_outbox.answer(tx, {to.id, device},
                    Writer().raw(group.id).flag(known.has_value()).flag(known && known->heads.empty()).take(),
                    parcelsFor(tx, group, *m_logs.of(tx, group), to.account, known));
}

bool GroupBriefing::crossesOwnRestriction(Tx tx, const GroupView& group,
                                          const std::vector<e2ee::ChangeId>& heads) {
    return heads != group.heads && std::ranges::count(ownChangesBeside(*m_logs.of(tx, group), heads),
                                                      Kind::RestrictTimer, &GroupChange::kind) > 0;
}

void GroupBriefing::passOnTimer(Tx tx, const GroupView& group, const std::vector<e2ee::ChangeId>& heads) {
    if (heads == group.heads)
        return;
    const GroupLogs::Log log = m_logs.of(tx, group);
    std::vector<e2ee::GroupPerson> newcomers;
    for (const GroupChange* own : ownChangesBeside(*log, heads)) {
        std::ranges::copy_if(own->people, std::back_inserter(newcomers),
                             [&](const e2ee::GroupPerson& person) {
                                 return own->kind == Kind::Add && group.seatOf(person.account) != nullptr;
                             });
    }
    for (const store::Peer& newcomer : peersOf(tx, newcomers))
        m_outbox.send(tx, newcomer, e2ee::GroupChangesBody{group.id, {}, timerOf(tx, group)});
}

store::Deliveries GroupBriefing::parcelsFor(Tx tx, const GroupView& group, GroupLog& log,
                                            const protocol::AccountId& reader,
                                            const std::optional<e2ee::GroupRef>& known) {
    // An owner who has left has yet to choose an heir.
    if (group.seatOf(reader) != nullptr || reader == group.owner)
        return parcelsOf(tx, group,
                         {group.id,
                          itemsOf(log, changesForMember(log, known), log.state().roster().find(reader)),
                          timerOf(tx, group), group.isOpen() ? std::optional(group.epoch) : std::nullopt});
    if (reader == m_context.account.address.account && group.closedAt == group.epoch)
        return parcelsOf(tx, group,
                         {.group = group.id,
                          .changes = itemsOf(log, changesForMember(log, known)),
                          .out = true,
                          .closes = group.epoch});
    const e2ee::GroupChanges proof = changesForFormerMember(log, reader);
    // A stranger must not learn that the user knows this group.
    if (proof.empty() &&
        std::ranges::none_of(log.all(), [&](const GroupChange* change) { return change->seats(reader); }))
        return {};
    return parcelsOf(tx, group, {.group = group.id, .changes = itemsOf(log, proof), .out = true});
}

store::Deliveries GroupBriefing::parcelsOf(Tx tx, const GroupView& group, e2ee::GroupChangesBody whole) {
    std::vector<e2ee::GroupChangesBody> bodies;
    qsizetype size = 0;
    for (Item& item : std::exchange(whole.changes, {})) {
        if (size += sizeOf(item); size > ChangesPerMessageSize && !whole.changes.empty()) {
            bodies.push_back({group.id, std::exchange(whole.changes, {}), whole.timer});
            size = sizeOf(item);
        }
        whole.changes.push_back(std::move(item));
    }
    if (!whole.changes.empty() || whole.out)
        bodies.push_back(std::move(whole));
    store::Deliveries parcels;
    for (e2ee::GroupChangesBody& body : bodies) {
        parcels.push_back(m_outbox.parcel(tx, m_outbox.compose(std::move(body))));
        parcels.back().conversation = group.conversation;
    }
    return parcels;
}

} // namespace sotto::core
