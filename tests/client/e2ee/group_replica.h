#pragma once

#include "client/e2ee/group_excerpts.h"

#include <QRandomGenerator>

namespace sotto::test {

using ChangeKind = e2ee::GroupChange::Kind;

/// People are letters.
inline e2ee::GroupPerson personOf(int letter) {
    e2ee::GroupPerson someone{{}, letter < 128 ? QString(2, QChar(letter)) : u"p%1"_s.arg(letter)};
    qToBigEndian(letter, someone.account.bytes.data());
    return someone;
}

/// What the replicas of one group share: a clock, ids in the place of signatures, and the server's slots.
struct GroupScene {
    QRandomGenerator random{1};
    WallTime now{e2ee::FirstStamp * 2};
    QHash<qint64, e2ee::ChangeId> winners;
};

/// One device's log.
class Replica {
public:
    explicit Replica(GroupScene& scene) : m_scene(&scene) {}
    Replica(const Replica& other) : m_scene(other.m_scene), device(other.device + 1) {
        for (const e2ee::GroupChange& change : other.held)
            keep(change);
    }
    Replica& operator=(const Replica&) = delete;

    e2ee::GroupChange draft(char author, ChangeKind kind, const QByteArray& people = {}) {
        e2ee::GroupChange change{kind};
        for (const char letter : people)
            change.people.push_back(personOf(letter));
        change.author = {personOf(author).account, device};
        change.time = m_scene->now += 1ms;
        log.place(change);
        std::ranges::generate(change.id.bytes,
                              [this] { return static_cast<std::uint8_t>(m_scene->random()); });
        return change;
    }

    Result<> take(const e2ee::GroupChange& change) {
        if (log.find(change.id) != nullptr) {
            log.complete(change);
            return {};
        }
        if (const auto checked = log.check(change); !checked)
            return checked;
        if (change.kind == ChangeKind::HandOver) {
            if (!m_scene->winners.contains(change.epoch.term))
                m_scene->winners.insert(change.epoch.term, change.id);
            if (m_scene->winners[change.epoch.term] != change.id)
                return ErrorCode::HandoverLost;
        }
        keep(change);
        return {};
    }

    /// Whether it counts.
    bool act(char author, ChangeKind kind, const QByteArray& people = {}) {
        const e2ee::GroupChange change = draft(author, kind, people);
        return take(change) && (change.isCheckpoint() || log.counts(*log.find(change.id)));
    }

    /// Takes what the other would send a member. Returns whether any of it was new.
    bool learn(Replica& other) { return takeAll(other, changesForMember(other.log, e2ee::GroupRef())); }

    bool takeAll(Replica& other, const e2ee::GroupChanges& changes) {
        const auto items = itemsOf(other.log, changes);
        const std::size_t before = held.size();
        for (std::size_t index = 0; index < changes.size(); ++index) {
            e2ee::GroupChange copy = *changes[index];
            copy.encoded = items[index];
            std::ignore = take(copy);
        }
        return held.size() > before;
    }

    /// An admin is a capital, the owner has a star, and the oldest member comes first.
    QString roster() {
        QString letters;
        const e2ee::Roster& now = log.state().roster();
        for (const e2ee::Seat& seat : now.seats) {
            letters += seat.isAdmin() ? seat.person.name.front().toUpper() : seat.person.name.front();
            letters += seat.person.account == now.owner ? "*"_L1 : ""_L1;
        }
        return letters;
    }

private:
    void keep(const e2ee::GroupChange& change) {
        held.push_back(change);
        log.add(change);
    }

    GroupScene* m_scene;

public:
    protocol::DeviceId device = 1;
    e2ee::GroupLog log;
    std::vector<e2ee::GroupChange> held;
};

inline QString merged(Replica one, Replica other) {
    while (one.learn(other) || other.learn(one)) {
    }
    return one.roster() == other.roster() ? one.roster() : u"they differ"_s;
}

} // namespace sotto::test
