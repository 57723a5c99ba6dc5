#include "client/e2ee/group_excerpts.h"

namespace sotto::e2ee {
namespace {

GroupChanges stepsOf(const GroupLog& log) {
    GroupChanges steps = log.all();
    std::erase_if(steps, [](const GroupChange* change) { return change->isCheckpoint(); });
    return steps;
}

/// Whether the checkpoint of a later epoch has taken the change in. Nothing if its roster does not tell.
std::optional<bool> isCoveredIn(const GroupLog& log, const Epoch& epoch, const GroupChange& change) {
    for (const GroupChange* one : change.epoch < epoch ? log.all() : GroupChanges()) {
        const auto roster = one->isCheckpoint() && one->epoch == epoch ? one->roster() : std::nullopt;
        if (const Seat* seat = roster ? roster->find(change.author.account) : nullptr)
            return change.stamp <= seat->floorOf(change.author.device);
    }
    return std::nullopt;
}

/// A revocation of its author that crossed the change, whose ancestors among `steps` are `before`.
const GroupChange* revocationBeside(GroupLog& log, const GroupChange& change, const GroupChanges& steps,
                                    const QSet<ChangeId>& before) {
    const auto found = std::ranges::find_if(steps, [&](const GroupChange* step) {
        if (!step->isRevocation() || !step->concerns(change.author.account) || before.contains(step->id))
            return false;
        if (step->epoch < change.epoch)
            return log.state().holds(step->id) || !isCoveredIn(log, change.epoch, *step).value_or(true);
        return !ancestorsOf({step->id}, steps).contains(change.id) &&
               !isCoveredIn(log, step->epoch, change).value_or(false);
    });
    return found != steps.end() ? *found : nullptr;
}

} // namespace

GroupChanges changesForMember(GroupLog& log, const std::optional<GroupRef>& known) {
    GroupChanges needed =
        !log.hasCheckpoint() || (known && known->epoch.term == 0) ? log.oldChanges() : GroupChanges();
    for (const GroupChange* opening : log.terms()) {
        if (!known || opening->epoch.term > known->epoch.term)
            needed.push_back(opening);
    }
    if (!known || known->epoch < log.epoch())
        std::ranges::copy(log.checkpointsOf(log.epoch()), std::back_inserter(needed));
    needed.insert(needed.end(), log.state().changes().begin(), log.state().changes().end());
    if (known && known->epoch == log.epoch()) {
        const QSet<ChangeId> theirs = ancestorsOf(known->heads, needed);
        std::erase_if(needed, [&](const GroupChange* one) {
            return one->epoch == log.epoch() && theirs.contains(one->id);
        });
    }
    return needed;
}

GroupChanges changesForOutsider(GroupLog& log, const protocol::AccountId& account) {
    const GroupChange* last = log.lastAbout(account);
    if (last == nullptr)
        return {};
    GroupChanges steps = stepsOf(log);

    // If that is their addition, or came beside it, a revocation of whoever added them has voided it.
    std::vector<ChangeId> chosen{last->id};
    const QSet<ChangeId> before = ancestorsOf(chosen, steps);
    for (const GroupChange* step : steps) {
        const bool isNewer = !before.contains(step->id) && step->epoch >= last->epoch;
        if (isNewer && step->concerns(account))
            chosen.push_back(step->id);
    }
    if (const GroupChange* voiding =
            last->isRevocation() ? nullptr : revocationBeside(log, *last, steps, before))
        chosen.push_back(voiding->id);
    Epoch latest;
    for (const ChangeId& id : chosen)
        latest = std::max(latest, log.find(id)->epoch);

    const QSet<ChangeId> included = ancestorsOf(chosen, steps);
    std::erase_if(steps, [&](const GroupChange* step) { return !included.contains(step->id); });
    GroupChanges needed(log.terms().begin(), log.terms().begin() + std::min(latest.term, log.termCount()));
    std::ranges::copy(log.checkpointsOf(latest), std::back_inserter(needed));
    needed.insert(needed.end(), steps.begin(), steps.end());
    return needed;
}

GroupChanges changesForFormerMember(GroupLog& log, const protocol::AccountId& account) {
    GroupChanges terms = log.terms();
    while (!terms.empty() && !terms.back()->seats(account))
        terms.pop_back();
    const GroupChange* last = log.lastAbout(account);
    const auto putsOut = [&](const GroupChange* one) {
        return one->isRevocation() && one->concerns(account);
    };
    const bool knowsNoMore = terms.size() > 1 && std::ranges::none_of(log.state().changes(), putsOut) &&
                             (last == nullptr || (!putsOut(last) && last->stamp < terms.back()->stamp));
    return knowsNoMore ? terms : changesForOutsider(log, account);
}

std::vector<GroupChangesBody::Item> itemsOf(GroupLog& log, const GroupChanges& changes, const Seat* member) {
    Epoch latest;
    for (const GroupChange* change : changes)
        latest = std::max(latest, change->encoded.roster ? change->epoch : Epoch());
    const GroupChange* holder = log.titleHolder();
    std::vector<GroupChangesBody::Item> items;
    for (const GroupChange* change : changes) {
        GroupChangesBody::Item& item = items.emplace_back(change->encoded);
        item.title =
            holder != nullptr && change->id == log.state().titledBy() ? holder->encoded.title : QByteArray();
        const bool isTheirHandover = member != nullptr && change->kind == GroupChange::Kind::HandOver &&
                                     change == log.terms().back() && member->since < change->stamp &&
                                     change->seats(member->person.account);
        if (change->epoch != latest && !isTheirHandover)
            item.roster.reset();
    }
    return items;
}

} // namespace sotto::e2ee
