#pragma once

#include "tests/simulation/world/computer.h"

#include <QHash>
#include <QSet>

#include <deque>

namespace sotto::simulation {

/// A text or a file that a user sent.
struct Written {
    const Computer* author = nullptr;
    /// As its author calls it.
    QString conversation;
    QString id;
    qint64 row = 0;
    /// A file's name, which is its content too.
    QString text;
    /// The users whom its author's device showed in that conversation, its own included.
    QStringList readers;
    /// The id of the last text that its author's device showed there.
    QString follows;
    /// Its device did not know yet who was in the group, so its readers are decided later.
    bool isDeferred = false;

    /// Times here count the ledger's events.
    int writtenAt = 0;
    /// Its device has reported it as sent.
    bool wasSent = false;
    /// Its device was killed before the call returned.
    bool inDoubt = false;
    /// Its device was put back to before it was written.
    bool erased = false;

    /// An edit, or with an empty text a deletion.
    std::optional<QString> amendment;
    int amendedAt = 0;
    /// Its device was killed in that call, or put back to before it.
    bool amendmentInDoubt = false;

    /// The device that could send it again has lost it, or is gone.
    bool isOrphan() const { return erased || author->isGone; }
};

/// What the users did and what befell their data. It knows nothing of the protocol.
class Ledger {
public:
    std::deque<Written> texts;
    /// The devices that announced one entry twice, without having been put back in between.
    QStringList stutterers;
    /// A profile or the server may be put back in this run.
    bool disksMayGoBack = false;
    /// The server may go back to before Dan joined. Only his device could register him again.
    bool serverMayForgetDan = false;
    /// The user whom an admin of the team has tried to take off the server.
    QString removed;

    void noteText(Written written);
    void noteSent(const Computer& author, qint64 row);
    /// The device has announced this entry as new.
    void noteShown(const Computer& device, const QString& id);
    /// It shows on that device, which was about to be read there or has just started.
    void noteHeld(const Computer& device, const QString& id);
    void noteAmendment(Written& written, const QString& text);
    void noteTimer(const Computer& actor, const QString& conversation);

    void noteAddition(const QString& group, const QString& user) { m_groups[group].added.insert(user); }
    void noteGroupChange(const Computer& author) { m_groupChangers.insert(&author); }
    /// Its owner has handed it over, or has left.
    void noteHandover(const QString& group) { m_groups[group].wasHandedOver = true; }
    /// A demotion has no `leaver`.
    void noteRevocation(const QString& group, const QString& leaver) {
        m_groups[group].leavers.insert(leaver);
    }

    void noteCopy(const Party& party) { m_copiedAt[&party] = ++m_clock; }
    void notePutBack(const Party& party);
    /// The user's primary is lost, and a backup is to replace it.
    void noteLostPrimary(const Computer& primary);
    /// The server lost, damaged or held back an envelope, or let it expire.
    void noteLoss() { ++m_losses; }
    void noteMonths() { m_monthsHavePassed = true; }

    // What docs/developers/simulation.md builds its exceptions on.

    /// Rollbacks and mishandled envelopes.
    int losses() const { return m_losses; }
    bool serverWentBack() const { return m_serverWentBack; }
    /// Members give a restored server only the last 90 days of a room.
    bool roomsMayHaveLostTheirPast() const { return m_serverWentBack && m_monthsHavePassed; }
    bool wasPutBack(const QString& user) const { return m_putBack.contains(user); }
    /// A profile was put back, or replaced by a backup, and so may have forgotten whom it knew.
    bool anyProfileWentBack() const { return !m_putBack.isEmpty() || !m_restored.isEmpty(); }
    bool wasRestored(const QString& user) const { return m_restored.contains(user); }
    /// Nobody sends its changes again, and whoever knew that it was gone did not take them.
    bool aGroupChangerIsGone() const { return std::ranges::any_of(m_groupChangers, &Computer::isGone); }
    /// The user's lost primary may have confirmed it, and kept it unseen since they had yet to join its
    /// group.
    bool mayHaveBeenHeldAndLost(const Written& written, const QString& user) const {
        return written.writtenAt < m_invitationsLostAt.value({user, written.conversation});
    }
    /// It showed there, and that device has not been put back to before.
    bool hasShown(const Computer& device, const QString& id) const { return m_shown[&device].contains(id); }
    /// Someone set a timer in its conversation.
    bool mayDisappear(const Written& written) const;
    /// A timer is a row, so it is in doubt where its device has lost it, or where members came and went.
    bool timerMustAgree(const QString& commonName) const;
    bool mayBeSplit(const QString& group) const { return m_serverWentBack && m_groups[group].wasHandedOver; }
    /// The user was put out of that group, or a fork may have voided their addition.
    bool mayHaveBeenOut(const QString& user, const QString& group) const {
        return m_groups[group].mayHaveUnseated(user);
    }

private:
    struct GroupPast {
        bool wasHandedOver = false;
        QSet<QString> added;
        QSet<QString> leavers;

        bool mayHaveUnseated(const QString& user) const {
            return leavers.contains(user) || (!leavers.isEmpty() && added.contains(user));
        }
    };

    int m_clock = 0;
    int m_losses = 0;
    bool m_serverWentBack = false;
    bool m_monthsHavePassed = false;
    QSet<QString> m_putBack;
    QSet<QString> m_restored;
    QSet<const Computer*> m_groupChangers;
    /// By user and group.
    QHash<std::pair<QString, QString>, int> m_invitationsLostAt;
    /// The devices that set one, by commonNameOf().
    QMultiHash<QString, const Computer*> m_timers;
    QHash<const Party*, int> m_copiedAt;
    /// When each device announced each entry.
    QHash<const Party*, QHash<QString, int>> m_shown;
    QHash<QString, GroupPast> m_groups;
};

/// The same for both ends of a conversation.
QString commonNameOf(const QString& user, const QString& conversation);

} // namespace sotto::simulation
